#include "passes/Model/numbers/Balance.h"

#include "passes/Model/numbers/Fold.h"
#include "passes/Model/numbers/Ranges.h"

#include <algorithm>
#include <set>

namespace ringsmith::numbers {
namespace {

/// The depth of a public value: its products with others of its kind cost nothing.
constexpr int kPublic = -1;

int depthOfProduct(int lhs, int rhs) {
  return std::max(lhs, rhs) == kPublic ? kPublic : std::max(lhs, rhs) + 1;
}

class Balancer {
public:
  Balancer(const TracedFormula &source, const std::vector<bool> &secretInputs)
      : source(source), isInsideChain(source.nodes.size()) {
    for (const bool isSecret : secretInputs)
      depths.push_back(isSecret ? 0 : kPublic);
    const std::vector<uint32_t> uses = source.countUses();
    for (const Node &node : source.nodes)
      for (const NodeId operand : node.operands)
        isInsideChain[operand] = uses[operand] == 1 && isLink(node) &&
                                 isLink(source.nodes[operand]) &&
                                 isSameKind(node.type, source.nodes[operand].type);
  }

  [[nodiscard]] bool hasChain() const { return std::ranges::count(isInsideChain, true) != 0; }

  TracedFormula run() {
    return source.rebuild([&](TracedFormula &built, NodeId id, Node node) {
      const NodeId copy = add(built, std::move(node), id);
      if (isInsideChain[id])
        links.insert(copy);
      if (isInsideChain[id] || !isLink(source.nodes[id]))
        return copy;
      const NodeId tree = buildTree(built, copy, id);
      return depths[tree] < depths[copy] ? tree : copy;
    });
  }

private:
  /// A square stays whole, as its range knows that it is not negative.
  static bool isLink(const Node &node) {
    return node.kind == Kind::Product && node.operands[0] != node.operands[1];
  }

  NodeId add(TracedFormula &built, Node node, NodeId from) {
    int depth = kPublic;
    for (const NodeId operand : node.operands)
      depth = std::max(depth, depths[operand]);
    depths.push_back(node.kind == Kind::Product ? depthOfProduct(depth, depth) : depth);
    return built.add(std::move(node), source.origins[from]);
  }

  NodeId buildTree(TracedFormula &built, NodeId root, NodeId from) {
    std::multiset<std::pair<int, NodeId>> factors;
    for (std::vector<NodeId> pending = built.nodes[root].operands; !pending.empty();) {
      const NodeId id = pending.back();
      pending.pop_back();
      if (links.contains(id))
        std::ranges::copy(built.nodes[id].operands, std::back_inserter(pending));
      else
        factors.emplace(depths[id], id);
    }
    while (factors.size() > 1) {
      const NodeId lhs = factors.extract(factors.begin()).value().second;
      const NodeId rhs = factors.extract(factors.begin()).value().second;
      const NodeId product =
          add(built, makeNode(Kind::Product, source.nodes[from].type, {lhs, rhs}), from);
      factors.emplace(depths[product], product);
    }
    return factors.begin()->second;
  }

  const TracedFormula &source;
  std::vector<bool> isInsideChain;
  std::set<NodeId> links;  ///< The copies of the nodes inside chains.
  std::vector<int> depths; ///< The depths of the new nodes.
};

} // namespace

TracedFormula balanceProducts(const TracedFormula &formula,
                              const std::vector<bool> &secretInputs) try {
  Balancer balancer(formula, secretInputs);
  if (!balancer.hasChain())
    return formula;
  TracedFormula balanced = fold(balancer.run(), Sums::KeepApart);
  proveRanges(balanced);
  for (size_t output = 0; output < formula.outputs.size(); ++output)
    if (balanced.nodes[balanced.outputs[output]].type.range.magnitude() >
        2 * formula.nodes[formula.outputs[output]].type.range.magnitude())
      return formula;
  return balanced;
} catch (const FormulaError &) {
  // The proof of a range depended on the order as written.
  return formula;
}

} // namespace ringsmith::numbers
