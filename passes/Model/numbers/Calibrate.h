#pragma once

#include "passes/Model/numbers/SampleRun.h"

namespace ringsmith::numbers {

/// Puts a `Check` on each operand of a function that the rows show to be much narrower than can be
/// proved, and on factors and outputs that are far narrower. Its range is that of the operand's
/// whole layer, with a margin and rounded outwards, so it holds no value of a row. `precision` is
/// the loosest of any output.
TracedFormula calibrate(const TracedFormula &folded, const SampleRows &rows, double precision);

} // namespace ringsmith::numbers
