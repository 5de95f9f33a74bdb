#pragma once

#include "passes/Model/numbers/Traced.h"

namespace ringsmith::numbers {

/// By interval arithmetic, from the ranges that its operands have.
Interval boundNode(const TracedFormula &formula, NodeId id);

/// Gives one node that range, narrowed to any that is `known`.
void proveNode(TracedFormula &formula, NodeId id, const Interval *known = nullptr);

/// Gives every node a range that holds whenever the inputs are within theirs. Fails where a
/// function may leave its domain, or a value grows too large.
void proveRanges(TracedFormula &formula);

} // namespace ringsmith::numbers
