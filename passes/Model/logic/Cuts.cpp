#include "passes/Model/logic/Cuts.h"

namespace ringsmith::logic {
namespace {

bool uniteLeaves(const Cut &lhs, const Cut &rhs, unsigned maxLeaves, Cut &united) {
  for (unsigned left = 0, right = 0; left < lhs.size || right < rhs.size;) {
    if (united.size == maxLeaves)
      return false;
    const Node first = left < lhs.size ? lhs.nodes[left] : UINT32_MAX;
    const Node second = right < rhs.size ? rhs.nodes[right] : UINT32_MAX;
    united.nodes[united.size++] = std::min(first, second);
    left += first <= second ? 1 : 0;
    right += second <= first ? 1 : 0;
  }
  return true;
}

Table tableOver(const Cut &part, const Cut &whole) {
  Table table = part.table;
  for (unsigned from = part.size, to = whole.size; from > 0;)
    if (whole.nodes[--to] == part.nodes[from - 1])
      table = swapVariables(table, --from, to);
  return table;
}

void dropIdleLeaves(Cut &cut) {
  unsigned kept = 0;
  for (unsigned index = 0; index < cut.size; ++index) {
    const Node leaf = std::exchange(cut.nodes[index], 0);
    if (derivative(cut.table, index) != 0) {
      cut.table = swapVariables(cut.table, kept, index);
      cut.nodes[kept++] = leaf;
    }
  }
  cut.size = kept;
}

} // namespace

Cuts::Cuts(const Graph &graph, unsigned maxLeaves, Select select) : starts(graph.firstGate() + 1) {
  std::vector<Cut> found;
  for (Node node = graph.firstGate(); node < graph.size(); ++node) {
    const Graph::Gate &gate = graph[node];
    const auto combine = [&](const Cut &lhs, const Cut &rhs) {
      Cut cut;
      if (!uniteLeaves(lhs, rhs, maxLeaves, cut))
        return;
      const Table first = withSign(tableOver(lhs, cut), gate.lhs);
      const Table second = withSign(tableOver(rhs, cut), gate.rhs);
      cut.table = gate.isAnd ? first & second : first ^ second;
      dropIdleLeaves(cut);
      if (std::ranges::none_of(found, [&](const Cut &other) {
            return other.table == cut.table && other.nodes == cut.nodes;
          }))
        found.push_back(cut);
    };
    const auto combineWithRight = [&](const Cut &lhs) {
      combine(lhs, {kVariables[0], {gate.rhs / 2}, 1});
      for (const Cut &rhs : (*this)[gate.rhs / 2])
        combine(lhs, rhs);
    };
    found.clear();
    combineWithRight({kVariables[0], {gate.lhs / 2}, 1});
    for (const Cut &lhs : (*this)[gate.lhs / 2])
      combineWithRight(lhs);
    select(node, found);
    cuts.insert(cuts.end(), found.begin(), found.end());
    starts.push_back(cuts.size());
  }
}

Cuts Cuts::small(const Graph &graph) {
  static constexpr size_t kMostCuts = 12;
  return {graph, 3,
          [](Node, std::vector<Cut> &found) { found.resize(std::min(found.size(), kMostCuts)); }};
}

} // namespace ringsmith::logic
