// How errors in reals move forwards through a formula, whose ranges must be proven.
#pragma once

#include "passes/Model/numbers/Traced.h"
#include "runtime/common/netlist/Netlist.h"

namespace ringsmith::numbers {

double magnitudeOf(const Formula &formula, NodeId id);

/// A bound on the error of a node that is computed exactly from operands with the given errors.
double inheritError(const TracedFormula &formula, NodeId id, std::span<const double> errors);

/// Fails if doubles, in which reals are simulated, may miss the precision of an output.
void checkDoublesSuffice(const TracedFormula &formula, std::span<const Port> outputs);

} // namespace ringsmith::numbers
