#include "passes/Model/logic/Chains.h"

#include "passes/Model/logic/Cuts.h"
#include "passes/Model/logic/Prefix.h"

namespace ringsmith::logic {
namespace {

/// Shorter chains are within the reach of one cut.
constexpr uint32_t kLeastSteps = 4;

/// A node as `generate ^ (propagate & late)`, where `late` is the one deepest leaf of a cut.
struct Link {
  const Cut *cut = nullptr;
  unsigned late = 0;
  uint32_t sideDepth = 0;

  [[nodiscard]] Node parent() const { return cut->nodes[late]; }
  [[nodiscard]] Table generate() const { return cofactor(cut->table, late, false); }
  [[nodiscard]] Table propagate() const { return derivative(cut->table, late); }
  [[nodiscard]] bool isProduct() const { return propagate() != kTrue; }
};

Link findLink(const Graph &graph, std::span<const Cut> cuts) {
  Link best;
  const auto merit = [](const Link &link) {
    return std::tuple(link.isProduct(), link.parent(), ~link.sideDepth);
  };
  for (const Cut &cut : cuts) {
    if (cut.size == 0)
      continue;
    Link link{&cut};
    for (unsigned leaf = 1; leaf < cut.size; ++leaf) {
      const uint32_t depth = graph[cut.nodes[leaf]].depth;
      link.sideDepth = std::max(link.sideDepth, std::min(depth, graph[link.parent()].depth));
      if (depth >= graph[link.parent()].depth)
        link.late = leaf;
    }
    const uint32_t lateDepth = graph[link.parent()].depth;
    if ((link.sideDepth < lateDepth || lateDepth == 0) &&
        (best.cut == nullptr || merit(link) > merit(best)))
      best = link;
  }
  return best;
}

struct Chain {
  Prefix prefix;
  uint32_t startDepth = 0;
  Literal pending = 0; ///< What plain sums have added since the last product.
};

} // namespace

Graph rebuildChains(const Graph &graph, Recipes &recipes) {
  const Cuts cuts = Cuts::small(graph);
  std::vector<Link> links(graph.size());
  std::vector<uint32_t> stepsAhead(graph.size());
  std::vector<Node> successor(graph.size()); // Of the links from a node, that with most ahead.
  for (Node node = graph.size(); node-- > graph.firstGate();) {
    const Link &link = links[node] = findLink(graph, cuts[node]);
    if (link.cut == nullptr)
      continue;
    const uint32_t steps = stepsAhead[node] + (link.isProduct() ? 1 : 0);
    if (steps > stepsAhead[link.parent()]) {
      stepsAhead[link.parent()] = steps;
      successor[link.parent()] = node;
    }
  }

  Rebuild rebuild(graph);
  llvm::DenseMap<Node, Chain> chains; // By the node that each has reached.
  for (Node node = 1; node < graph.size(); ++node) {
    if (graph.isGate(node))
      rebuild.copy(node);
    const Link &link = links[node];
    const auto reached = link.cut != nullptr && successor[link.parent()] == node
                             ? chains.find(link.parent())
                             : chains.end();
    // Side inputs that keep pace with the chain leave nothing to gain.
    if (reached == chains.end() ||
        2 * link.sideDepth > reached->second.startDepth + graph[node].depth + 2) {
      if (stepsAhead[node] >= kLeastSteps) {
        chains[node].startDepth = graph[node].depth;
        chains[node].prefix.step(rebuild.graph, rebuild.images[node], 0);
      }
      continue;
    }
    Chain chain = std::move(reached->second);
    chains.erase(reached);
    std::array<Literal, kMaxLeaves> leaves{};
    std::ranges::transform(link.cut->leaves(), leaves.begin(),
                           [&](Node leaf) { return rebuild.images[leaf]; });
    Graph &next = rebuild.graph;
    const Literal generate = recipes(link.generate(), {}).front().build(next, leaves);
    if (link.isProduct()) {
      const Literal propagate = recipes(link.propagate(), {}).front().build(next, leaves);
      const Literal carried = next.addAnd(propagate, std::exchange(chain.pending, 0));
      rebuild.images[node] = chain.prefix.step(next, next.addXor(generate, carried), propagate);
    } else {
      chain.pending = next.addXor(chain.pending, generate);
    }
    if (successor[node] != 0)
      chains[node] = std::move(chain);
  }
  return rebuild.finish();
}

} // namespace ringsmith::logic
