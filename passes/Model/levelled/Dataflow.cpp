#include "passes/Model/levelled/Dataflow.h"

#include "passes/Model/levelled/MinCut.h"

#include <algorithm>
#include <map>

namespace ringsmith {
namespace {

using Kind = Dataflow::Kind;

uint32_t greatest(const std::vector<uint32_t> &figures, std::span<const NodeId> nodes) {
  uint32_t most = 0;
  for (const NodeId node : nodes)
    most = std::max(most, figures[node]);
  return most;
}

/// The most nodes of kind `counted` on a path from each node up to any bootstrap, the node
/// excluded.
std::vector<uint32_t> heights(const Dataflow &graph, Kind counted) {
  std::vector<uint32_t> height(graph.size());
  for (NodeId node = graph.size(); node-- > 0;)
    for (const NodeId operand : graph.operands(node))
      if (graph.kind(node) != Kind::Bootstrap)
        height[operand] =
            std::max(height[operand], height[node] + (graph.kind(node) == counted ? 1 : 0));
  return height;
}

} // namespace

std::vector<uint32_t> productDepths(const Dataflow &graph) {
  std::vector<uint32_t> depth(graph.size());
  for (NodeId node = 0; node < graph.size(); ++node)
    depth[node] = greatest(depth, graph.operands(node)) + (graph.kind(node) == Kind::Mul ? 1 : 0);
  return depth;
}

std::vector<uint32_t> countBefore(const Dataflow &graph, Kind counted) {
  std::vector<uint32_t> counts(graph.size());
  size_t lookups = 0;
  for (NodeId node = 0; node < graph.size(); ++node)
    counts[node] = graph.kind(node) == Kind::Repack ? counts[graph.lookedUp(lookups++)]
                                                    : greatest(counts, graph.operands(node)) +
                                                          (graph.kind(node) == counted ? 1 : 0);
  return counts;
}

double countRuns(uint64_t batches, size_t passesLeft, bool givesOneRow) {
  const size_t passes = passesLeft + (givesOneRow ? 0 : 1);
  return batches == 1 || passes == 0 ? 1
                                     : static_cast<double>(batches) * static_cast<double>(passes);
}

std::vector<std::vector<NodeId>> pairBootstraps(const Dataflow &graph) {
  std::vector<std::vector<NodeId>> groups;
  if (!graph.has(Kind::Bootstrap))
    return groups;
  const std::vector<uint32_t> rounds = countBefore(graph, Kind::Bootstrap);
  const std::vector<uint32_t> passes = countBefore(graph, Kind::RowSum);
  std::map<std::pair<uint32_t, uint32_t>, size_t> waiting;
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (graph.kind(node) != Kind::Bootstrap)
      continue;
    const auto [entry, isFirst] = waiting.try_emplace({rounds[node], passes[node]}, groups.size());
    (isFirst ? groups.emplace_back() : groups[entry->second]).push_back(node);
    if (!isFirst)
      waiting.erase(entry);
  }
  return groups;
}

std::vector<NodeId> deepestPath(const Dataflow &graph) {
  const std::vector<uint32_t> depth = productDepths(graph);
  std::vector<NodeId> path;
  for (std::span<const NodeId> choices = graph.outputs; !choices.empty();) {
    const NodeId node = std::ranges::max(choices, {}, [&](NodeId n) { return depth[n]; });
    if (graph.kind(node) == Kind::Mul)
      path.push_back(node);
    choices = graph.operands(node);
  }
  std::ranges::reverse(path);
  return path;
}

std::vector<uint32_t> productStages(const Dataflow &graph) {
  // Products of one stage are added before their rescale, by weights that make up for their scales.
  // Those take a third limb of the level, and a deep program's bootstraps pay for that.
  if (graph.has(Dataflow::Kind::RealPart))
    return productDepths(graph);
  const std::vector<uint32_t> height = heights(graph, Kind::Mul);
  const uint32_t depth = height.empty() ? 0 : std::ranges::max(height);
  std::vector<uint32_t> stage(graph.size());
  for (NodeId node = 0; node < graph.size(); ++node)
    stage[node] = graph.kind(node) == Kind::Mul ? depth - height[node]
                                                : greatest(stage, graph.operands(node));
  return stage;
}

std::vector<uint32_t> switchLevels(const Dataflow &graph) {
  return heights(graph, Kind::ModSwitch);
}

bool endsInSums(const Dataflow &graph, std::span<const uint32_t> levels) {
  for (NodeId node = 0; node < graph.size(); ++node)
    if (levels[node] == 0 && (graph.kind(node) == Kind::Mul || graph.movesSlots(node)))
      return false;
  return graph.lookups.empty() && !graph.has(Kind::Bootstrap);
}

std::vector<bool> findTransformCut(const Dataflow &graph, const std::vector<bool> &needed) {
  VertexCut cut(graph.size());
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (needed[node])
      cut.addSink(node);
    if (!graph.isPlainSum(node))
      cut.addSource(node);
    else if (!graph.nodes[node].isProductForm)
      for (const NodeId operand : graph.operands(node))
        cut.addEdge(operand, node);
  }
  return std::move(cut).solve(VertexCut::Nearest::Sinks);
}

} // namespace ringsmith
