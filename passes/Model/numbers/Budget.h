#pragma once

#include "passes/Model/numbers/Traced.h"
#include "runtime/common/netlist/Netlist.h"

namespace ringsmith::numbers {

/// The error that a node may have, its operands' included.
struct Allowance {
  double error = std::numeric_limits<double>::infinity();
  size_t port = 0; ///< The output that demands it.
};

/// Shares out half of each output's precision, backwards, among the nodes marked `isApproximated`.
/// If each of those stays within its allowance, so do the outputs. Requires proven ranges.
std::vector<Allowance> shareOutErrors(const TracedFormula &formula,
                                      const std::vector<bool> &isApproximated,
                                      std::span<const Port> outputs);

} // namespace ringsmith::numbers
