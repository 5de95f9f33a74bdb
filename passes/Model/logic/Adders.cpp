#include "passes/Model/logic/Adders.h"

#include "passes/Model/logic/Cuts.h"

namespace ringsmith::logic {
namespace {

using Leaves = std::tuple<Node, Node, Node>;

Leaves leavesOf(const Cut &cut) { return {cut.nodes[0], cut.nodes[1], cut.nodes[2]}; }

/// The adder whose carry is `node`, if its function on the cut is a majority under some signs.
std::optional<Adder> matchCarry(Node node, const Cut &cut, Literal parity) {
  const Table third = cut.size == 3 ? kVariables[2] : 0;
  for (unsigned signs = 0; signs < 8; ++signs) {
    const Table a = withSign(kVariables[0], signs);
    const Table b = withSign(kVariables[1], signs >> 1);
    const Table c = withSign(third, signs >> 2);
    if (cut.table == ((a & b) | (c & (a | b))))
      return Adder{{2 * cut.nodes[0] + (signs & 1), 2 * cut.nodes[1] + (signs >> 1 & 1),
                    2 * cut.nodes[2] + (signs >> 2)},
                   parity ^ (std::popcount(signs) & 1),
                   2 * node};
  }
  return std::nullopt;
}

/// Marks the gates from `root` back to the leaves of its cut.
void claimCone(const Graph &graph, Node root, const Cut &cut, std::vector<bool> &isClaimed) {
  constexpr size_t kMostGates = 32;
  std::vector<Node> cone{root};
  for (size_t next = 0; next < std::min(cone.size(), kMostGates); ++next) {
    isClaimed[cone[next]] = true;
    for (const Node operand : graph.operands(cone[next]))
      if (graph.isGate(operand) && operand > cut.nodes[0] &&
          std::ranges::count(cut.nodes, operand) == 0)
        cone.push_back(operand);
  }
}

} // namespace

std::vector<Adder> findAdders(const Graph &graph) {
  const Cuts cuts = Cuts::small(graph);
  llvm::DenseMap<Leaves, Literal> parities;
  for (Node node = graph.firstGate(); node < graph.size(); ++node)
    for (const Cut &cut : cuts[node])
      if (cut.size >= 2 && isAffine(cut.table))
        parities.try_emplace(leavesOf(cut), 2 * node + (cut.table & 1));

  // Full adders go first, as each may hold half adders.
  std::vector<Adder> adders;
  std::vector<bool> isClaimed(graph.size());
  for (const unsigned size : {3, 2})
    for (Node node = graph.firstGate(); node < graph.size(); ++node)
      for (const Cut &cut : cuts[node]) {
        const Literal parity =
            cut.size == size && !isClaimed[node] ? parities.lookup(leavesOf(cut)) : 0;
        // Where one leaf depends on another, a node may be both their sum and their carry.
        if (parity == 0 || parity / 2 == node || isClaimed[parity / 2])
          continue;
        if (const std::optional<Adder> adder = matchCarry(node, cut, parity)) {
          adders.push_back(*adder);
          claimCone(graph, node, cut, isClaimed);
          claimCone(graph, parity / 2, cut, isClaimed);
        }
      }

  std::vector<bool> isExposed(graph.size());
  for (const Literal output : graph.outputs)
    isExposed[output / 2] = true;
  for (Node node = graph.firstGate(); node < graph.size(); ++node)
    for (const Node operand : graph.operands(node))
      isExposed[operand] = isExposed[operand] || !isClaimed[node];
  for (Adder &adder : adders)
    adder.isSumExposed = isExposed[adder.sum / 2];
  return adders;
}

} // namespace ringsmith::logic
