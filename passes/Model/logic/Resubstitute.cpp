// Resubstitution in a window (Mishchenko and Brayton, 2006). As sums are nearly free, it asks by
// Gaussian elimination whether the node lies in the span of its neighbours.
#include "passes/Model/logic/Resubstitute.h"

#include "passes/Model/logic/Recipes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <bitset>
#include <random>

namespace ringsmith::logic {
namespace {

constexpr unsigned kWindowLeaves = 9;
constexpr size_t kMostConeGates = 40;
constexpr size_t kMostDivisors = 48;
constexpr size_t kMostReaders = 24;
constexpr int kMostTerms = 6;

using WideTable = std::bitset<1U << kWindowLeaves>;

const std::array<WideTable, kWindowLeaves> kWideVariables = [] {
  std::array<WideTable, kWindowLeaves> tables;
  for (unsigned variable = 0; variable < kWindowLeaves; ++variable)
    for (size_t point = 0; point < tables[variable].size(); ++point)
      tables[variable][point] = (point >> variable & 1) != 0;
  return tables;
}();

/// The sums of some tables, each of which has a bit of a mask.
class Span {
public:
  struct Row {
    WideTable table;
    uint64_t mask = 0;
    size_t pivot = 0;
  };

  /// What is left of `table` outside the span, and the members that were taken from it.
  [[nodiscard]] Row reduce(const WideTable &table) const {
    Row rest{table};
    for (const Row &row : rows)
      if (rest.table[row.pivot]) {
        rest.table ^= row.table;
        rest.mask ^= row.mask;
      }
    return rest;
  }

  void add(const WideTable &table, size_t member) {
    Row row = reduce(table);
    if (row.table.none())
      return;
    row.mask ^= uint64_t{1} << member;
    while (!row.table[row.pivot])
      ++row.pivot;
    rows.push_back(row);
  }

private:
  llvm::SmallVector<Row, kMostDivisors> rows;
};

class Resubstitution {
public:
  Resubstitution(const Graph &old, uint32_t depth, uint32_t seed)
      : old(old), rebuild(old), graph(rebuild.graph), depth(std::max(depth, old.depth())),
        random(seed) {}

  Graph run() {
    const std::vector<uint32_t> fanouts = old.fanouts();
    const std::vector<uint32_t> heights = old.heights();
    const std::vector<bool> isClosed = findClosed();
    track();
    for (Node node = 0; node < old.firstGate(); ++node)
      states[node].isClosed = true;
    for (const Node node : shuffledOrder()) {
      Literal image = rebuild.copy(node);
      track();
      hold(image / 2, fanouts[node]);
      for (const Node operand : old.operands(node))
        hold(rebuild.images[operand] / 2, -1);
      // A node that is shared with an earlier one already has readers.
      if (graph.isGate(image / 2) && states[image / 2].uses == static_cast<int>(fanouts[node]))
        if (const std::optional<Literal> better = improve(image / 2, depth - heights[node])) {
          track();
          hold(*better / 2, fanouts[node]);
          hold(image / 2, -static_cast<int>(fanouts[node]));
          image = rebuild.images[node] = *better ^ (image & 1);
        }
      states[image / 2].isClosed |= isClosed[node];
    }
    return rebuild.finish();
  }

private:
  struct State {
    int uses = 0; ///< By live gates, and by old ones that are not yet copied.
    bool isClosed = false;
    bool wasRoot = false;
    Node window = 0; ///< The root of the last window that held the node.
    uint32_t slot = 0;
    llvm::SmallVector<Node, 2> readers;
  };

  struct Plan {
    float cost;
    uint64_t terms = 0; ///< A mask of divisors.
    Literal lhs = 0;
    Literal rhs = 0;
  };

  [[nodiscard]] std::vector<bool> findClosed() const {
    std::vector<bool> isClosed(old.size());
    for (const Literal output : old.outputs)
      isClosed[output / 2] = true;
    for (Node node = old.firstGate(); node < old.size(); ++node)
      if (old[node].isAnd)
        for (const Node operand : old.operands(node))
          isClosed[operand] = true;
    return isClosed;
  }

  /// A node can use only those before it, so each seed gives another topological order.
  std::vector<Node> shuffledOrder() {
    std::vector<uint64_t> times(old.size());
    std::vector<Node> order;
    for (Node node = old.firstGate(); node < old.size(); ++node) {
      const auto [lhs, rhs] = old.operands(node);
      times[node] = std::max(times[lhs], times[rhs]) + 1 + random() % (old[node].isAnd ? 64 : 8);
      order.push_back(node);
    }
    std::ranges::stable_sort(order, {}, [&](Node node) { return times[node]; });
    return order;
  }

  void track() {
    for (Node node = states.size(); node < graph.size(); ++node) {
      states.emplace_back();
      if (!graph.isGate(node))
        continue;
      const auto [lhs, rhs] = graph.operands(node);
      states[node].isClosed = graph.isXor(node) && states[lhs].isClosed && states[rhs].isClosed;
      for (const Node operand : {lhs, rhs})
        if (states[operand].readers.size() < kMostReaders)
          states[operand].readers.push_back(node);
    }
  }

  /// Changes the uses of a node. One that comes alive or dies passes that on to its operands.
  void hold(Node root, int change) {
    llvm::SmallVector<std::pair<Node, int>> pending{{root, change}};
    while (!pending.empty()) {
      const auto [node, step] = pending.pop_back_val();
      if (!graph.isGate(node))
        continue;
      const bool wasLive = states[node].uses > 0;
      states[node].uses += step;
      if (wasLive != (states[node].uses > 0))
        for (const Node operand : graph.operands(node))
          pending.emplace_back(operand, wasLive ? -1 : 1);
    }
  }

  /// Grows the cone of `root`, always at the leaf that adds the fewest others.
  void openWindow(Node root) {
    leaves = {root};
    cone.clear();
    states[root].window = root;
    const auto growth = [&](Node leaf) -> size_t {
      if (!graph.isGate(leaf))
        return 2 * kWindowLeaves;
      return llvm::count_if(graph.operands(leaf),
                            [&](Node operand) { return states[operand].window != root; });
    };
    while (cone.size() < kMostConeGates) {
      auto *next = std::ranges::min_element(
          leaves, {}, [&](Node leaf) { return std::pair(growth(leaf), ~leaf); });
      if (leaves.size() - 1 + growth(*next) > kWindowLeaves)
        break;
      cone.push_back(*next);
      leaves.erase(next);
      for (const Node operand : graph.operands(cone.back()))
        if (std::exchange(states[operand].window, root) != root)
          leaves.push_back(operand);
    }
    std::ranges::sort(cone);
  }

  /// Moves to `freed` the gates of the cone that only the root needs, and returns their cost.
  float findFreed() {
    freed.clear();
    llvm::SmallDenseMap<Node, int, 32> released;
    for (const Node node : llvm::reverse(cone))
      if (node == cone.back() || released.lookup(node) == states[node].uses) {
        freed.push_back(node);
        for (const Node operand : graph.operands(node))
          ++released[operand];
      }
    float cost = 0;
    llvm::SmallVector<Node> open;
    for (const Node node : llvm::reverse(freed)) {
      const auto openOperands = llvm::count_if(
          graph.operands(node), [&](Node operand) { return llvm::is_contained(open, operand); });
      cost += graph[node].isAnd ? kProductCost + openOperands * kClosingCost : kSumCost;
      if (graph[node].isAnd || openOperands > 0)
        open.push_back(node);
    }
    return open.empty() ? 0 : cost;
  }

  [[nodiscard]] WideTable tableOf(Literal literal) const {
    const WideTable &table = tables[states[literal / 2].slot];
    return literal % 2 == 1 ? ~table : table;
  }

  void simulate(Node node, const WideTable &table) {
    states[node].slot = tables.size();
    tables.push_back(table);
  }

  void simulateGate(Node node) {
    const Graph::Gate &gate = graph[node];
    simulate(node, gate.isAnd ? tableOf(gate.lhs) & tableOf(gate.rhs)
                              : tableOf(gate.lhs) ^ tableOf(gate.rhs));
  }

  /// The live nodes that are functions of the window's leaves and do not need the root's cone.
  void collectDivisors(Node root, uint32_t required) {
    tables.clear();
    simulate(0, {});
    divisors = {1};
    for (const auto [leaf, table] : llvm::zip(leaves, kWideVariables)) {
      simulate(leaf, table);
      divisors.push_back(2 * leaf);
    }
    for (const Node node : cone) {
      simulateGate(node);
      if (!llvm::is_contained(freed, node) && divisors.size() < kMostDivisors)
        divisors.push_back(2 * node);
    }
    for (size_t next = 1; next < divisors.size(); ++next)
      for (const Node reader : states[divisors[next] / 2].readers) {
        const auto isInWindow = [&](Node node) { return states[node].window == root; };
        if (divisors.size() < kMostDivisors && states[reader].uses > 0 && !isInWindow(reader) &&
            llvm::all_of(graph.operands(reader), isInWindow)) {
          states[reader].window = root;
          simulateGate(reader);
          divisors.push_back(2 * reader);
        }
      }
    llvm::erase_if(divisors, [&](Literal divisor) { return graph.depthOf(divisor) > required; });
  }

  void seekProduct(const WideTable &target, const Span &span, uint32_t required, Plan &best) const {
    const WideTable rest = span.reduce(target).table;
    const auto closing = [&](Literal factor) {
      return states[factor / 2].isClosed ? 0 : kClosingCost;
    };
    for (size_t first = 1; first < divisors.size(); ++first)
      for (size_t second = 1; second < first && graph.depthOf(divisors[first]) < required;
           ++second) {
        const Literal a = divisors[first];
        const Literal b = divisors[second];
        const float cost = kProductCost + closing(a) + closing(b);
        // Negating a factor changes the product only by members of the span.
        if (cost >= best.cost || graph.depthOf(b) >= required ||
            span.reduce(tableOf(a) & tableOf(b)).table != rest)
          continue;
        for (const Literal lhs : {a, a ^ 1})
          for (const Literal rhs : {b, b ^ 1})
            consider({cost, span.reduce(target ^ (tableOf(lhs) & tableOf(rhs))).mask, lhs, rhs},
                     best);
      }
  }

  void consider(Plan plan, Plan &best) const {
    const int terms = std::popcount(plan.terms >> 1);
    plan.cost += terms * kSumCost;
    // A product that is read by two sums may have to be closed on its own.
    for (size_t index = 1; index < divisors.size() && (terms > 1 || plan.lhs != 0); ++index)
      if ((plan.terms >> index & 1) != 0 && !states[divisors[index] / 2].isClosed)
        plan.cost += kProductCost / 2;
    if (terms <= kMostTerms && plan.cost < best.cost)
      best = plan;
  }

  std::optional<Literal> improve(Node root, uint32_t required) {
    // A node that died can come back. The marks of its first window would then pass for new ones.
    if (std::exchange(states[root].wasRoot, true))
      return std::nullopt;
    openWindow(root);
    const float saving = findFreed();
    if (saving == 0)
      return std::nullopt;
    collectDivisors(root, required);
    const WideTable target = tableOf(2 * root);
    // Now and then a change of equal cost is taken, to leave a local minimum.
    const float bound = saving + (random() % 2 == 0 ? kSumCost / 2 : -kSumCost / 2);
    Plan best{bound};
    Span span;
    for (const auto [index, divisor] : llvm::enumerate(divisors)) {
      span.add(tableOf(divisor), index);
      if (const WideTable differ = target ^ tableOf(divisor); differ.none() || differ.all())
        consider({0, uint64_t{1} << index ^ (differ.all() ? 1 : 0)}, best);
    }
    if (const Span::Row rest = span.reduce(target); rest.table.none())
      consider({0, rest.mask}, best);
    else
      seekProduct(target, span, required, best);
    return best.cost < bound ? std::optional(build(best, target)) : std::nullopt;
  }

  Literal build(const Plan &plan, const WideTable &target) {
    WideTable table = tableOf(plan.lhs) & tableOf(plan.rhs);
    Literal sum = 0;
    for (const auto [index, divisor] : llvm::enumerate(divisors))
      if ((plan.terms >> index & 1) != 0) {
        table ^= tableOf(divisor);
        sum = graph.addXor(sum, divisor);
      }
    requireSound(table == target, "a resubstitution");
    return graph.addXor(sum, graph.addAnd(plan.lhs, plan.rhs));
  }

  const Graph &old;
  Rebuild rebuild;
  Graph &graph;
  uint32_t depth;
  std::mt19937 random;
  std::vector<State> states;

  llvm::SmallVector<Node> leaves;
  llvm::SmallVector<Node> cone;
  llvm::SmallVector<Node> freed;
  std::vector<Literal> divisors; ///< The first is the constant 1.
  std::vector<WideTable> tables;
};

} // namespace

Graph resubstitute(const Graph &graph, uint32_t depth, uint32_t seed) {
  return Resubstitution(graph, depth, seed).run();
}

} // namespace ringsmith::logic
