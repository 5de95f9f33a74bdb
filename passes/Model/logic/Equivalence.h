// Whether two nodes, or two circuits, compute the same.
#pragma once

#include "passes/Model/logic/Graph.h"

#include <chrono>

namespace ringsmith::logic {

struct Comparison {
  enum class Verdict : uint8_t { Equal, Different, Unknown };

  Verdict verdict = Verdict::Unknown;
  size_t output = 0;  ///< The wire that differs, or that was not proved.
  std::string inputs; ///< A row of 0 and 1 on which it differs.
};

/// Never says Equal. The rows are the same on every call.
Comparison compareOnRandomRows(const Netlist &first, const Netlist &second);

Comparison proveEqual(const Netlist &first, const Netlist &second, std::chrono::seconds limit);

/// Merges the nodes that a bounded number of short SAT calls prove equal.
Graph mergeEqualNodes(const Graph &graph);

} // namespace ringsmith::logic
