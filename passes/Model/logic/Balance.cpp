// The passes are those of a technology mapper: least arrival, then area flow, then exact area.
#include "passes/Model/logic/Balance.h"

#include "passes/Model/logic/Cuts.h"

#include "llvm/ADT/SmallVector.h"

namespace ringsmith::logic {
namespace {

constexpr uint32_t kUnconstrained = UINT32_MAX;
/// How far back exact costs look, which keeps them linear on long chains.
constexpr unsigned kCostHorizon = 8;

class Mapper {
public:
  Mapper(const Graph &graph, Recipes &recipes, const BalanceOptions &options)
      : graph(graph), recipes(recipes), options(options), heights(graph.heights()),
        states(graph.size()), cuts(graph, options.leaves, [&](Node node, std::vector<Cut> &found) {
          selectCuts(node, found);
        }) {}

  Graph run() {
    const std::vector<uint32_t> fanouts = graph.fanouts();
    for (Node node = 0; node < graph.size(); ++node)
      states[node].sharing = std::max(1U, fanouts[node]);
    if (options.depth >= graph.depth()) {
      chooseOwnGates();
    } else {
      chooseAll(Goal::Arrival);
      if (options.isEager)
        return build();
      chooseAll(Goal::Flow);
    }
    chooseAll(Goal::Exact);
    chooseAll(Goal::Exact);
    return build();
  }

private:
  enum class Goal : uint8_t { Arrival, Flow, Exact };

  struct Choice {
    const Cut *cut = nullptr;
    const Recipe *recipe = nullptr;

    [[nodiscard]] bool closes(unsigned leaf) const {
      return (recipe->closedLeaves >> leaf & 1) != 0;
    }
  };

  struct State {
    Choice choice;
    uint32_t arrival = 0;
    uint32_t required = kUnconstrained;
    int32_t uses = 0;
    int32_t closedUses = 0;
    float sharing = 1; ///< The expected number of uses.
    float flow = 0;    ///< The cost of the node's cone, as one use's share.
    float closingFlow = 0;
  };

  [[nodiscard]] Arrivals arrivals(const Cut &cut) const {
    return arrivalsOf(cut.leaves(), [&](Node leaf) { return states[leaf].arrival; });
  }

  /// Keeps the node's own gate, the earliest cuts, and the smallest and farthest of the others.
  void selectCuts(Node node, std::vector<Cut> &found) {
    struct Ranked {
      uint64_t lateness;
      uint64_t bulk;
      const Cut *cut;
    };
    llvm::SmallVector<Ranked, 64> ranked;
    states[node].arrival = kUnconstrained;
    for (const Cut &cut : found) {
      const Arrivals times = arrivals(cut);
      const unsigned weight = times.weigh(cut.table);
      const uint32_t depth = times.base + depthForWeight(weight);
      states[node].arrival = std::min(states[node].arrival, depth);
      uint64_t bulk = uint64_t{cut.size} << 32;
      for (const Node leaf : cut.leaves())
        bulk += graph[leaf].depth;
      ranked.push_back(
          {uint64_t{depth} * 128 + (weight * 64 >> depthForWeight(weight)), bulk, &cut});
    }
    if (found.size() <= options.cutsPerNode)
      return;
    auto *middle = ranked.begin() + 1 + options.cutsPerNode / 2;
    auto *end = ranked.begin() + options.cutsPerNode;
    std::ranges::partial_sort(ranked.begin() + 1, middle, ranked.end(), {}, [](const Ranked &each) {
      return std::tie(each.lateness, each.bulk, each.cut);
    });
    std::ranges::partial_sort(middle, end, ranked.end(), {},
                              [](const Ranked &each) { return std::tie(each.bulk, each.cut); });
    llvm::SmallVector<Cut, 32> kept;
    for (const Ranked &each : std::span(ranked.begin(), end))
      kept.push_back(*each.cut);
    found.assign(kept.begin(), kept.end());
  }

  /// Work costs in proportion to the limbs that it is done on.
  [[nodiscard]] float limbs(Node node) const { return static_cast<float>(heights[node] + 2); }

  [[nodiscard]] uint32_t arrivalOf(Choice choice) const {
    uint32_t arrival = 0;
    for (unsigned leaf = 0; leaf < choice.cut->size; ++leaf)
      arrival =
          std::max(arrival, states[choice.cut->nodes[leaf]].arrival + choice.recipe->delays[leaf]);
    return arrival;
  }

  [[nodiscard]] float flowOf(Node node, Choice choice) const {
    float flow = choice.recipe->cost * limbs(node);
    for (unsigned leaf = 0; leaf < choice.cut->size; ++leaf) {
      const State &state = states[choice.cut->nodes[leaf]];
      flow += state.flow + (choice.closes(leaf) ? state.closingFlow : 0);
    }
    return flow;
  }

  /// Adds (`step` 1) or withdraws (-1) the uses that a choice makes of its leaves. Returns the cost
  /// of what thereby enters or leaves the cover.
  float use(Node node, Choice choice, int step, unsigned horizon = kCostHorizon) {
    const int32_t edge = step > 0 ? 0 : 1;
    float cost = choice.recipe->cost * limbs(node);
    for (unsigned index = 0; index < choice.cut->size; ++index) {
      const Node leaf = choice.cut->nodes[index];
      if (!graph.isGate(leaf))
        continue;
      State &state = states[leaf];
      if (choice.closes(index) && std::exchange(state.closedUses, state.closedUses + step) == edge)
        cost += state.choice.recipe->closingCost * limbs(leaf);
      if (std::exchange(state.uses, state.uses + step) == edge && horizon > 0)
        cost += use(leaf, state.choice, step, horizon - 1);
      trail.emplace_back(leaf, choice.closes(index));
    }
    return cost;
  }

  float exactCostOf(Node node, Choice choice) {
    trail.clear();
    const float cost = use(node, choice, 1);
    for (const auto &[leaf, isClosed] : trail) {
      --states[leaf].uses;
      states[leaf].closedUses -= isClosed ? 1 : 0;
    }
    return cost;
  }

  void adopt(Node node, Choice choice) {
    State &state = states[node];
    state.choice = choice;
    state.arrival = arrivalOf(choice);
    state.flow = flowOf(node, choice) / state.sharing;
    state.closingFlow = choice.recipe->closingCost * limbs(node) / state.sharing;
  }

  void choose(Node node, Goal goal) {
    State &state = states[node];
    const bool isExact = goal == Goal::Exact && state.uses > 0;
    if (isExact)
      use(node, state.choice, -1);
    const float closing = state.uses > 0 && state.closedUses <= 0 ? 0 : limbs(node);
    Choice best;
    std::pair<double, double> bestScore;
    const auto consider = [&](Choice choice) {
      const double arrival = arrivalOf(choice);
      if (best.cut != nullptr && arrival > state.required)
        return;
      const double cost = closing * choice.recipe->closingCost +
                          (isExact ? exactCostOf(node, choice) : flowOf(node, choice));
      const auto score =
          goal == Goal::Arrival ? std::pair(arrival, cost) : std::pair(cost, arrival);
      if (best.cut == nullptr || score < bestScore) {
        best = choice;
        bestScore = score;
      }
    };
    if (state.choice.cut != nullptr)
      consider(state.choice);
    for (const Cut &cut : cuts[node]) {
      const Arrivals times = arrivals(cut);
      // Recipes are dear to find, so none is sought for a cut that must be late.
      if (times.base + depthForWeight(times.weigh(cut.table)) <=
              (goal == Goal::Arrival ? state.arrival : state.required) ||
          best.cut == nullptr)
        for (const Recipe &recipe : recipes(cut.table, times))
          consider({&cut, &recipe});
    }
    if (isExact)
      use(node, best, 1);
    adopt(node, best);
  }

  void chooseAll(Goal goal) {
    for (Node node = graph.firstGate(); node < graph.size(); ++node)
      choose(node, goal);
    traceCover();
  }

  void chooseOwnGates() {
    for (Node node = graph.firstGate(); node < graph.size(); ++node) {
      const Cut &cut = cuts[node].front();
      const std::span<const Recipe> known = recipes(cut.table, arrivals(cut));
      adopt(node, {&cut, graph[node].depth == 0 ? &known.back() : &known.front()});
    }
    traceCover();
  }

  /// Counts the uses of each node under the present choices, and finds when it is required.
  void traceCover() {
    for (State &state : states) {
      state.uses = state.closedUses = 0;
      state.required = kUnconstrained;
    }
    for (const Literal output : graph.outputs)
      depth = std::max(depth, states[output / 2].arrival);
    const auto require = [&](Node node, uint32_t time, bool isClosed) {
      ++states[node].uses;
      states[node].closedUses += isClosed ? 1 : 0;
      states[node].required = std::min(states[node].required, time);
    };
    for (const Literal output : graph.outputs)
      require(output / 2, depth, true);
    for (Node node = graph.size(); node-- > graph.firstGate();) {
      State &state = states[node];
      state.sharing = std::max(1.0F, (state.sharing + 2.0F * state.uses) / 3);
      const Choice choice = state.choice;
      for (unsigned leaf = 0; state.uses > 0 && leaf < choice.cut->size; ++leaf)
        require(choice.cut->nodes[leaf], state.required - choice.recipe->delays[leaf],
                choice.closes(leaf));
    }
  }

  [[nodiscard]] Graph build() const {
    Rebuild rebuild(graph);
    for (Node node = graph.firstGate(); node < graph.size(); ++node) {
      if (states[node].uses == 0)
        continue;
      const auto [cut, recipe] = states[node].choice;
      std::array<Literal, kMaxLeaves> leaves{};
      std::ranges::transform(cut->leaves(), leaves.begin(),
                             [&](Node leaf) { return rebuild.images[leaf]; });
      rebuild.visit(node);
      rebuild.images[node] = recipe->build(rebuild.graph, leaves);
    }
    return rebuild.finish();
  }

  const Graph &graph;
  Recipes &recipes;
  const BalanceOptions &options;
  uint32_t depth = options.depth;
  std::vector<uint32_t> heights;
  std::vector<State> states;
  Cuts cuts;
  std::vector<std::pair<Node, bool>> trail; ///< The uses that `use` has changed.
};

} // namespace

Graph balance(const Graph &graph, Recipes &recipes, const BalanceOptions &options) {
  return Mapper(graph, recipes, options).run();
}

} // namespace ringsmith::logic
