#pragma once

#include "passes/Model/numbers/Traced.h"

namespace ringsmith::numbers {

/// Gives every node a range that holds whenever the inputs are within theirs. Fails where a
/// function may leave its domain, or a value grows too large.
void proveRanges(TracedFormula &formula);

} // namespace ringsmith::numbers
