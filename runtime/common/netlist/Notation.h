// Columns as tables have them. Each is an integer to the circuit.
#pragma once

#include "runtime/common/netlist/Number.h"

#include <string>
#include <vector>

namespace ringsmith {

/// How the integers of a port are written.
struct Notation {
  enum class Kind : uint8_t {
    Plain,
    Bits,    ///< A bit vector of `digits` bits.
    Decimal, ///< The integer counts units of the last of `digits` places.
    Date,    ///< The integer counts days from 1970-01-01.
    Enum     ///< The integer is a position in `names`.
  };

  Kind kind = Kind::Plain;
  uint32_t digits = 0;
  std::vector<std::string> names = {};

  /// What a written number is multiplied by to give its integer.
  [[nodiscard]] Integer scale() const;
  /// Whether every value of `type` can be written.
  [[nodiscard]] bool suits(const NumberType &type) const;
  bool operator==(const Notation &) const = default;
};

inline constexpr uint32_t kMaxDecimalPlaces = 1000;

/// Requires a value of a type that the notation suits.
std::string formatInteger(const Integer &value, const Notation &notation);
/// As in `0.00 to 0.10`.
std::string describe(const Interval &range, const Notation &notation);
/// As the language spells it, such as `decimal<0.00, 0.10, 2>`.
std::string describe(const NumberType &type, const Notation &notation);

} // namespace ringsmith
