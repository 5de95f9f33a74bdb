// The spellings of a decimal number in a file of data.
#pragma once

#include "runtime/common/io/DecimalMark.h"
#include "runtime/common/netlist/Number.h"

#include <optional>
#include <string_view>

namespace ringsmith {

struct Numeral {
  Number value;
  bool hasLeadingZero = false;
  /// Whether it has passed through a floating-point format that drops digits of an integer of its
  /// size: a double from 2^53 on, printf's `1.23457e+06`, or a spreadsheet's `1.2E+11`.
  bool mayBeRounded = false;
};

/// Reads `-1.5e-3` or `1,234.5` if `mark` is the point, and `-1,5e-3` or `1.234,5` if it is the
/// comma. Spaces or apostrophes may separate the thousands too.
std::optional<Numeral> parseNumeral(std::string_view text, DecimalMark mark);

} // namespace ringsmith
