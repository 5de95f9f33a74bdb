// Priority cuts (Mishchenko, Cho, Chatterjee and Brayton, 2007).
#pragma once

#include "passes/Model/logic/Graph.h"
#include "passes/Model/logic/Table.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace ringsmith::logic {

/// A node as a function of a few earlier ones, on all of which it depends.
struct Cut {
  Table table = 0;
  std::array<Node, kMaxLeaves> nodes{}; ///< Rising, then zeros.
  uint32_t size = 0;

  [[nodiscard]] std::span<const Node> leaves() const { return {nodes.data(), size}; }
};

class Cuts {
public:
  /// Thins out the cuts of a node, the first of which is the node's own gate.
  using Select = llvm::function_ref<void(Node, std::vector<Cut> &)>;

  Cuts(const Graph &graph, unsigned maxLeaves, Select select);
  /// The cuts of up to three leaves.
  static Cuts small(const Graph &graph);

  std::span<const Cut> operator[](Node node) const {
    return std::span(cuts).subspan(starts[node], starts[node + 1] - starts[node]);
  }

private:
  std::vector<Cut> cuts;
  std::vector<size_t> starts;
};

/// `depthOf` gives the depth of a leaf.
template <typename DepthOf>
Arrivals arrivalsOf(std::span<const Node> leaves, DepthOf depthOf) {
  uint32_t latest = Arrivals::kSpread;
  for (const Node leaf : leaves)
    latest = std::max(latest, depthOf(leaf));
  Arrivals arrivals{.base = latest - Arrivals::kSpread};
  for (size_t index = 0; index < leaves.size(); ++index)
    arrivals.depths[index] = std::max(depthOf(leaves[index]), arrivals.base) - arrivals.base;
  return arrivals;
}

} // namespace ringsmith::logic
