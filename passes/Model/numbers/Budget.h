#pragma once

#include "passes/Model/numbers/Traced.h"
#include "runtime/common/netlist/Netlist.h"

namespace ringsmith::numbers {

/// The error that a node may have, its operands' included.
struct Allowance {
  double error = std::numeric_limits<double>::infinity();
  size_t port = 0; ///< The output that demands it.
};

/// The most that an argument in `domain` may move if the function may move by `movement`.
double invertMovement(const Node &function, const Interval &domain, double movement);

/// Whether each approximation gets an equal part of an error, or each layer of them. The second
/// asks far less of the first layers of a deep network.
enum class Sharing : uint8_t { ByFunction, ByLayer };

/// Shares out half of each output's precision, backwards, among the nodes marked `isApproximated`.
/// If each of those stays within its allowance, so do the outputs. Requires proven ranges.
std::vector<Allowance> shareOutErrors(const TracedFormula &formula,
                                      const std::vector<bool> &isApproximated,
                                      std::span<const Port> outputs,
                                      Sharing sharing = Sharing::ByFunction);

} // namespace ringsmith::numbers
