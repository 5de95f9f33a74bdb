#pragma once

#include "passes/Model/numbers/Traced.h"

namespace ringsmith::numbers {

/// Fails unless the formula runs in two stages at most: what is computed for each row, and what is
/// computed from totals over the rows. Its outputs must be of the second if it has a `maxRows`.
void checkTotals(const TracedFormula &formula);

} // namespace ringsmith::numbers
