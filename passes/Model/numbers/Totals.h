#pragma once

#include "passes/Model/numbers/Traced.h"

#include <optional>

namespace ringsmith::numbers {

/// Fails unless the totals over the rows can be computed. A sum or a mean may meet the rows again.
/// With a `maxRows`, outputs differ from row to row only if some output combines a row with a
/// total.
void checkTotals(const TracedFormula &formula);

/// The first node that combines a total with the rows, or totals one again.
std::optional<NodeId> findSecondPass(const TracedFormula &formula);

} // namespace ringsmith::numbers
