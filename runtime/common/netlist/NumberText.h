// Numbers as text, alike in source files, rows, messages and headers.
#pragma once

#include "runtime/common/netlist/Number.h"

#include <optional>
#include <string>
#include <string_view>

namespace ringsmith {

Number powerOfTen(long exponent);

/// Reads `-12`, `+.5` or `1.5e-3` exactly. The exponent has at most four digits.
std::optional<Number> parseDecimal(std::string_view text);
/// Reads an integer in decimal, `0x` hex or `0b` binary, after an optional sign.
std::optional<Integer> parseInteger(std::string_view text);

/// The fewest decimal places that hold the value, if any number of them does.
std::optional<uint32_t> countPlaces(const Number &value);
/// Rounded to so many places.
std::string formatFixed(const Number &value, size_t decimals);
/// A decimal if there is one for the value, and otherwise a fraction such as `1/3`.
std::string formatExact(const Number &value);
/// Reads what `formatExact` writes.
std::optional<Number> parseExact(std::string_view text);

/// The fewest decimals that move no value by more than an eighth of `precision`, which is above 0.
long printedPlaces(const Number &precision);
/// With those decimals. Exact if `precision` is 0.
std::string formatRounded(const Number &value, const Number &precision);

enum class Rounding : uint8_t { Down, Nearest, Up };

/// The value with at most `digits` significant decimal digits.
Number roundToDigits(const Number &value, unsigned digits, Rounding rounding);

/// For messages: at most `digits` significant digits, with an exponent if that is shorter.
std::string describe(const Number &value, unsigned digits = 9);
/// As in `-1 to 0.5`.
std::string describe(const Interval &range);
/// As the language spells it: `int<0, 255>`, `mod<7>` or `real<0, 1> within 0.001`.
std::string describe(const NumberType &type);

} // namespace ringsmith
