#include "passes/Model/logic/Sums.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <queue>

namespace ringsmith::logic {
namespace {

/// Longer sums have too many pairs to count.
constexpr size_t kMostPairedTerms = 24;

using Pair = std::pair<Node, Node>;

class SumSharing {
public:
  explicit SumSharing(const Graph &graph)
      : graph(graph), rebuild(graph), sums(graph.size()), isInner(graph.size()) {}

  Graph run() {
    flatten();
    extractPairs();
    const std::vector<uint32_t> heights = graph.heights();
    for (Node node = graph.firstGate(); node < graph.size(); ++node) {
      if (graph[node].isAnd)
        rebuild.copy(node);
      else if (!isInner[node])
        buildSum(node, heights);
    }
    return rebuild.finish();
  }

private:
  /// Takes each XOR that only another XOR reads into its reader's list of terms.
  void flatten() {
    const std::vector<uint32_t> fanouts = graph.fanouts();
    for (Node root = graph.size(); root-- > graph.firstGate();) {
      if (graph[root].isAnd || isInner[root])
        continue;
      std::vector<Node> terms;
      for (std::vector<Node> pending{root}; !pending.empty();) {
        const std::array<Node, 2> operands = graph.operands(pending.back());
        pending.pop_back();
        for (const Node operand : operands) {
          isInner[operand] = graph.isXor(operand) && fanouts[operand] == 1;
          (isInner[operand] ? pending : terms).push_back(operand);
        }
      }
      std::ranges::sort(terms);
      for (const Node term : terms)
        !sums[root].empty() && sums[root].back() == term ? sums[root].pop_back()
                                                         : sums[root].push_back(term);
    }
  }

  void notePair(Pair pair, Node sum) {
    llvm::SmallVector<Node, 1> &holding = holders[pair];
    holding.push_back(sum);
    if (holding.size() > 1)
      queue.emplace(holding.size(), pair);
  }

  /// A shared pair becomes a new term, numbered after the nodes.
  void extractPairs() {
    for (Node sum = 0; sum < graph.size(); ++sum)
      for (size_t high = 0; high < sums[sum].size() && sums[sum].size() <= kMostPairedTerms; ++high)
        for (size_t low = 0; low < high; ++low)
          notePair({sums[sum][low], sums[sum][high]}, sum);
    while (!queue.empty()) {
      const auto [count, pair] = queue.top();
      queue.pop();
      if (holders[pair].size() != count)
        continue;
      llvm::SmallVector<Node, 1> holding = std::exchange(holders[pair], {});
      llvm::erase_if(holding, [&](Node sum) {
        return !llvm::is_contained(sums[sum], pair.first) ||
               !llvm::is_contained(sums[sum], pair.second);
      });
      if (holding.size() == count)
        extract(pair, holding);
      else
        for (const Node sum : holding)
          notePair(pair, sum);
    }
  }

  void extract(Pair pair, std::span<const Node> holding) {
    const Node shared = graph.size() + pairs.size();
    pairs.push_back(pair);
    for (const Node sum : holding) {
      std::erase_if(sums[sum],
                    [&](Node term) { return term == pair.first || term == pair.second; });
      for (const Node term : sums[sum])
        notePair({term, shared}, sum);
      sums[sum].push_back(shared);
    }
  }

  Literal buildTerm(Node term) {
    if (term < graph.size())
      return rebuild.images[term];
    const auto [first, second] = pairs[term - graph.size()];
    const Literal lhs = buildTerm(first);
    return rebuild.graph.addXor(lhs, buildTerm(second));
  }

  void buildSum(Node root, const std::vector<uint32_t> &heights) {
    rebuild.visit(root);
    std::vector<std::pair<uint32_t, Literal>> terms;
    for (const Node term : sums[root]) {
      Node member = term;
      while (member >= graph.size())
        member = pairs[member - graph.size()].first;
      terms.emplace_back(graph[member].depth == 0 ? UINT32_MAX : heights[member], buildTerm(term));
    }
    std::ranges::sort(terms);
    for (const auto &[height, term] : terms)
      rebuild.images[root] = rebuild.graph.addXor(rebuild.images[root], term);
  }

  const Graph &graph;
  Rebuild rebuild;
  std::vector<std::vector<Node>> sums; ///< The terms of each root, rising.
  std::vector<bool> isInner;
  std::vector<Pair> pairs;
  llvm::DenseMap<Pair, llvm::SmallVector<Node, 1>> holders; ///< May list sums that lost the pair.
  std::priority_queue<std::pair<size_t, Pair>> queue;
};

} // namespace

Graph shareSums(const Graph &graph) { return SumSharing(graph).run(); }

} // namespace ringsmith::logic
