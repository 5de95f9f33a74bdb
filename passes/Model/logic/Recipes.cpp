// A function becomes an exclusive sum of products (ESOP), each product a tree balanced by arrival,
// as in Haener and Soeken (2020). Here a factor may itself be such a sum where depth allows.
#include "passes/Model/logic/Recipes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace ringsmith::logic {
namespace {

using Factors = llvm::SmallVector<Literal, kMaxLeaves>;

constexpr float kImpossible = 1e9;

float termCost(unsigned factors) {
  return kSumCost + (factors < 2 ? 0 : (factors - 1) * kProductCost + (factors - 2) * kClosingCost);
}

/// Searches the expansions of Davio and Shannon. A subproblem is a function, the weight that its
/// terms may have, and the number of outer factors that multiply each of them.
class Expander {
public:
  Expander(const Arrivals &arrivals, uint64_t &steps) : arrivals(arrivals), steps(steps) {}

  Graph build(Table table, unsigned depth) {
    Graph graph(kMaxLeaves);
    for (unsigned variable = 0; variable < kMaxLeaves; ++variable)
      graph.delayInput(variable, arrivals.depths[variable]);
    graph.outputs = {emit(graph, table, 1U << depth, {})};
    return graph;
  }

private:
  /// Unless it is one factor, the function is `pivot * inner ^ rest`, or `pivot ? inner : rest`.
  struct Step {
    float cost = kImpossible;
    enum Kind : uint8_t { Factor, Davio, Shannon } kind = Factor;
    uint8_t pivotWeight = 0;
    Table pivot = 0;
    Table inner = 0;
    Table rest = 0;
  };

  Step solve(Table table, unsigned room, unsigned outer) {
    if (table == 0 || table == kTrue)
      return {table == 0 ? 0 : termCost(outer)};
    const unsigned weight = arrivals.weigh(table);
    if (weight > room)
      return {};
    if (isAffine(table))
      return {termCost(outer + 1) + kSumCost * (std::popcount(monomials(table) >> 1) - 1)};
    const std::pair key(table, room * 8 + outer);
    if (const auto found = solved.find(key); found != solved.end())
      return found->second;
    ++steps;
    Step best;
    if (outer > 0 && weight <= std::bit_floor(room))
      best.cost = termCost(outer + 1) + kClosingCost + solve(table, std::bit_floor(room), 0).cost;
    for (const unsigned variable : choosePivots(table))
      expand(table, variable, room, outer, best);
    return solved[key] = best;
  }

  /// Variables that split off at no cost come first, then late ones, then those in most monomials.
  [[nodiscard]] llvm::SmallVector<unsigned, kMaxLeaves> choosePivots(Table table) const {
    llvm::SmallVector<unsigned, kMaxLeaves> pivots;
    std::array<unsigned, kMaxLeaves> merit{};
    for (unsigned variable = 0; variable < kMaxLeaves; ++variable) {
      const Table change = derivative(table, variable);
      if (change == 0)
        continue;
      const bool splitsOff =
          isAffine(cofactor(table, variable, false)) || isAffine(cofactor(table, variable, true));
      merit[variable] = change == kTrue ? variable
                                        : 8 * (splitsOff * 512 + arrivals.depths[variable] * 64 +
                                               std::popcount(monomials(change))) +
                                              variable;
      pivots.push_back(variable);
    }
    std::ranges::sort(pivots, std::greater(), [&](unsigned variable) { return merit[variable]; });
    if (pivots.size() > 3)
      pivots.resize(2);
    return pivots;
  }

  void expand(Table table, unsigned variable, unsigned room, unsigned outer, Step &best) {
    const uint8_t weight = arrivals.weight(variable);
    const auto consider = [&](Step::Kind kind, Table pivot, Table inner, Table rest) {
      float cost = solve(inner, room - weight, outer + 1).cost;
      if (cost < best.cost)
        cost += (kind == Step::Shannon ? solve(rest, room - weight, outer + 1)
                                       : solve(rest, room, outer))
                    .cost;
      if (cost < best.cost)
        best = {cost, kind, weight, pivot, inner, rest};
    };
    const Table pivot = kVariables[variable];
    const Table change = derivative(table, variable);
    const auto considerDavio = [&](Table factor) {
      consider(Step::Davio, factor, change, table ^ (factor & change));
      consider(Step::Davio, ~factor, change, table ^ (~factor & change));
    };
    considerDavio(pivot);
    consider(Step::Shannon, pivot, cofactor(table, variable, true),
             cofactor(table, variable, false));
    // A sum as the pivot gives the majority of three its single product.
    if (outer == 0 && change != kTrue && isAffine(change))
      for (unsigned other = 0; other < kMaxLeaves; ++other)
        if (other != variable && arrivals.weight(other) <= weight &&
            isAffine(table ^ ((pivot ^ kVariables[other]) & change)))
          considerDavio(pivot ^ kVariables[other]);
  }

  static Literal emitAffine(Graph &graph, Table table) {
    Literal sum = table & 1;
    for (unsigned variable = 0; variable < kMaxLeaves; ++variable)
      if (derivative(table, variable) != 0)
        sum = graph.addXor(sum, Netlist::input(variable));
    return sum;
  }

  /// Huffman's rule: the two earliest factors first.
  static Literal emitProduct(Graph &graph, Factors factors) {
    llvm::erase(factors, 1U);
    while (factors.size() > 1) {
      std::ranges::sort(factors, std::greater(),
                        [&](Literal each) { return std::pair(graph.depthOf(each), each); });
      const Literal earliest = factors.pop_back_val();
      factors.back() = graph.addAnd(factors.back(), earliest);
    }
    return factors.empty() ? 1 : factors.front();
  }

  Literal emit(Graph &graph, Table table, unsigned room, const Factors &outer) {
    if (table == 0)
      return 0;
    const auto times = [&](Literal factor) {
      Factors factors = outer;
      factors.push_back(factor);
      return factors;
    };
    const Step step = solve(table, room, outer.size());
    requireSound(step.cost < kImpossible, "an expansion");
    if (step.kind == Step::Factor)
      return emitProduct(graph,
                         times(isAffine(table) ? emitAffine(graph, table)
                                               : emit(graph, table, std::bit_floor(room), {})));
    const Literal pivot = emitAffine(graph, step.pivot);
    const Literal inner = emit(graph, step.inner, room - step.pivotWeight, times(pivot));
    return graph.addXor(inner,
                        step.kind == Step::Davio
                            ? emit(graph, step.rest, room, outer)
                            : emit(graph, step.rest, room - step.pivotWeight, times(pivot ^ 1)));
  }

  const Arrivals &arrivals;
  uint64_t &steps;
  llvm::DenseMap<std::pair<Table, unsigned>, Step> solved;
};

Recipe describe(const Graph &graph, Table table) {
  Recipe recipe{.gates = graph.toNetlist(), .closingCost = kClosingCost};
  requireSound(recipe.gates.evaluate(kVariables)[0] == table, "the circuit for a cut");
  std::copy_n(graph.heights().begin() + 1, kMaxLeaves, recipe.delays.begin());

  // For each node, the leaves that it sums, with one more bit if it also sums products.
  constexpr unsigned kHasProducts = 1U << kMaxLeaves;
  std::vector<unsigned> terms(graph.size());
  std::vector<bool> isClosed(graph.size());
  for (unsigned leaf = 0; leaf < kMaxLeaves; ++leaf)
    terms[leaf + 1] = 1U << leaf;
  for (Node node = graph.firstGate(); node < graph.size(); ++node) {
    recipe.cost += graph[node].isAnd ? kProductCost : kSumCost;
    for (const Node operand : graph.operands(node)) {
      terms[node] |= graph[node].isAnd ? kHasProducts : terms[operand];
      if (!graph[node].isAnd || isClosed[operand])
        continue;
      isClosed[operand] = true;
      if (terms[operand] >= kHasProducts)
        recipe.cost += kClosingCost;
      else
        recipe.closedLeaves |= terms[operand];
    }
  }
  return recipe;
}

} // namespace

Literal Recipe::build(Graph &graph, std::span<const Literal> leaves) const {
  llvm::SmallVector<Literal, 32> images(1 + kMaxLeaves);
  std::ranges::copy(leaves, images.begin() + 1);
  const auto image = [&](Literal literal) { return images[literal / 2] ^ (literal & 1); };
  for (const Netlist::Gate &gate : gates.gates)
    images.push_back(graph.add(gate.kind == Netlist::Kind::And, image(gate.lhs), image(gate.rhs)));
  return image(gates.outputs[0]);
}

std::span<const Recipe> Recipes::operator()(Table table, const Arrivals &arrivals) {
  uint32_t pattern = 0;
  for (const uint8_t depth : arrivals.depths)
    pattern = pattern * (Arrivals::kSpread + 1) + depth;
  const std::vector<Recipe> *&entry = known[{table, pattern}];
  if (entry != nullptr)
    return *entry;

  std::vector<Recipe> &recipes = store.emplace_back();
  entry = &recipes;
  Expander expander(arrivals, steps);
  const unsigned least = depthForWeight(arrivals.weigh(table));
  recipes.push_back(describe(expander.build(table, least), table));
  if (isAffine(table)) {
    // A sum of closed values needs no closing of its own.
    recipes.push_back(recipes[0]);
    recipes[1].closedLeaves = UINT8_MAX;
    recipes[1].closingCost = recipes[1].gates.gates.empty() ? 0 : kProductCost / 2;
  } else if (Recipe slower = describe(expander.build(table, least + 1), table);
             slower.cost < recipes[0].cost) {
    recipes.push_back(std::move(slower));
  }
  return recipes;
}

} // namespace ringsmith::logic
