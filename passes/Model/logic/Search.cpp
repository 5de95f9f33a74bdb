#include "passes/Model/logic/Search.h"

#include "passes/Model/logic/Balance.h"
#include "passes/Model/logic/Chains.h"
#include "passes/Model/logic/Collapse.h"
#include "passes/Model/logic/Compressors.h"
#include "passes/Model/logic/Equivalence.h"
#include "passes/Model/logic/Estimate.h"
#include "passes/Model/logic/Resubstitute.h"
#include "passes/Model/logic/Sums.h"

#include <map>

namespace ringsmith::logic {
namespace {

/// Larger circuits get narrow cuts and no SAT calls.
constexpr Node kSmallSize = 8000;
/// Larger circuits are rewritten only for a clear gain in the estimate or in depth.
constexpr Node kHugeSize = 250'000;
constexpr double kClearGain = 0.8;
constexpr double kSlightGain = 0.97;

/// Work is counted in nodes passed over, weighted by the rewrite. A small circuit affords hundreds
/// of passes, and the largest a handful.
uint64_t budgetFor(uint64_t size, Objective objective) {
  const uint64_t fixed = objective == Objective::Depth ? 10'000'000 : 3'000'000;
  return std::min(8000 * size, fixed) + 40 * size;
}

struct Candidate {
  Graph graph;
  double estimate;
};

class Search {
public:
  Search(const Netlist &netlist, Objective objective)
      : objective(objective), input(Graph(netlist).swept()),
        budget(budgetFor(input.size(), objective)) {}

  Proposals run() {
    inputEstimate = offer(input);
    if (input.depth() > 0) {
      restructure();
      descend(cheapest().graph, /*isEager=*/false);
      if (deservesRefining())
        refine();
    }
    const Candidate &leader = cheapest();
    if (objective == Objective::Time && input.size() > kHugeSize) {
      if (leader.estimate < kClearGain * inputEstimate && leader.graph.depth() <= input.depth() &&
          kClearGain * leader.graph.depth() <= shallowest().graph.depth())
        return {input.depth(), {leader.graph}, true};
      if (kClearGain * input.depth() <= shallowest().graph.depth())
        return {input.depth(), {}};
    }
    return {input.depth(), shortlist()};
  }

private:
  [[nodiscard]] bool hasWorkLeft() const { return work + recipes.work() < budget; }
  static bool isSmall(const Graph &graph) { return graph.size() <= kSmallSize; }
  [[nodiscard]] const Candidate &shallowest() const { return best.begin()->second; }
  [[nodiscard]] const Candidate &cheapest() const { return best.rbegin()->second; }

  /// The larger the circuit, the more the first passes must have gained.
  [[nodiscard]] bool deservesRefining() const {
    const double gain = input.size() > kHugeSize ? kClearGain : kSlightGain;
    return isSmall(input) || cheapest().estimate < gain * inputEstimate ||
           shallowest().graph.depth() < gain * input.depth();
  }

  /// Keeps the circuit unless one as shallow is as cheap. Returns its estimate.
  double offer(const Graph &graph) {
    work += 2 * graph.size();
    const double estimate = estimateCost(graph);
    const uint32_t depth = graph.depth();
    if (const auto deeper = best.upper_bound(depth);
        deeper != best.begin() && std::prev(deeper)->second.estimate <= estimate)
      return estimate;
    // Only a clear gain is a reason to search on.
    if (best.empty() || depth < best.begin()->first ||
        estimate < 0.995 * std::prev(best.upper_bound(depth))->second.estimate)
      ++improvements;
    std::erase_if(best, [&](const auto &entry) {
      return entry.first >= depth && entry.second.estimate >= estimate;
    });
    best.emplace(depth, Candidate{graph, estimate});
    return estimate;
  }

  Graph balanced(const Graph &graph, uint32_t depth, bool isEager = false) {
    BalanceOptions options{depth, isEager};
    if (!isSmall(graph)) {
      options.leaves = 4;
      options.cutsPerNode = 8;
    }
    work += (isSmall(graph) ? 20 : 7) * graph.size();
    return balance(graph, recipes, options);
  }

  /// Makes the circuit cheaper within `depth`, undoing each rewrite that does not.
  Graph recover(Graph graph, uint32_t depth) {
    double estimate = offer(graph);
    const auto attempt = [&](uint64_t weight, auto rewrite) {
      if (!hasWorkLeft())
        return;
      work += weight * graph.size();
      Graph next = rewrite();
      // A slightly dearer circuit is let through, as a way out of a local minimum.
      constexpr double kTolerance = 1.01;
      if (const double cost = offer(next); cost < estimate * kTolerance) {
        estimate = cost;
        graph = std::move(next);
      }
    };
    if (isSmall(graph) && ++recoveries % 4 == 1)
      attempt(20, [&] { return mergeEqualNodes(graph); });
    attempt(15, [&] { return resubstitute(graph, depth, ++seed); });
    attempt(0, [&] { return balanced(graph, std::max(depth, graph.depth())); });
    attempt(2, [&] { return shareSums(graph); });
    return graph;
  }

  /// The rewrites that see further than a cut. They work best on the structure as written.
  void restructure() {
    const auto rebuildArithmetic = [&](const Graph &graph) {
      work += 4 * graph.size();
      const Graph added = rebuildAdderNetworks(graph);
      if (added.depth() < graph.depth())
        offer(added);
      const Graph &shallower = added.depth() < graph.depth() ? added : graph;
      if (const Graph chained = rebuildChains(shallower, recipes);
          chained.depth() < shallower.depth())
        offer(chained);
    };
    rebuildArithmetic(input);
    const Graph plain = balanced(input, input.depth());
    if (offer(plain) < 0.9 * inputEstimate)
      rebuildArithmetic(plain);
    if (isSmall(plain))
      rebuildArithmetic(recover(plain, plain.depth()));
    if (input.inputs <= kMostCollapsedInputs && isSmall(input))
      collapseInSomeOrders();
  }

  void collapseInSomeOrders() {
    const uint64_t workPerOrder =
        ((input.size() / 32 + input.outputs.size()) << input.inputs) / 64 + input.size();
    std::optional<Candidate> found;
    for (uint32_t order = 0; order < 64 && order * workPerOrder < budget / 16; ++order) {
      work += workPerOrder;
      if (std::optional<Graph> graph = collapse(input, order, 16 * input.size()))
        if (const double estimate = offer(*graph); !found || estimate < found->estimate)
          found = {std::move(*graph), estimate};
    }
    if (found)
      recover(found->graph, found->graph.depth());
  }

  /// Lowers the depth pass by pass until it stalls, or costs far too much.
  void descend(Graph graph, bool isEager) {
    constexpr double kHopeless = 2;
    for (unsigned stalls = 0; stalls < (isEager ? 3 : 1) && hasWorkLeft();) {
      const uint32_t depth = graph.depth();
      const uint32_t step = isEager || !isSmall(graph) ? depth : 1 + depth / 8;
      graph = balanced(graph, depth - std::min(step, depth), isEager && stalls > 0);
      stalls = graph.depth() < depth ? 0 : stalls + 1;
      if (stalls > 0 && !isSmall(graph))
        return;
      const uint32_t reached = graph.depth();
      if (!isSmall(graph))
        offer(graph);
      else if (stalls == 0 || !isEager)
        graph = recover(std::move(graph), reached);
      else
        graph = mergeEqualNodes(graph);
      if (objective == Objective::Time && isSmall(graph) &&
          offer(graph) > kHopeless * cheapest().estimate)
        return;
    }
  }

  /// Spends what is left on the best circuits, until several rounds in a row gain nothing.
  void refine() {
    const unsigned patience = input.size() < kSmallSize / 4 ? 6 : 1;
    for (unsigned round = 0, idle = 0; idle < patience && hasWorkLeft(); ++round) {
      const uint64_t before = improvements;
      const auto favourite = [&] {
        return (objective == Objective::Depth ? shallowest() : cheapest()).graph;
      };
      if (round % 3 == 0)
        descend(round % 2 == 0 ? shallowest().graph : cheapest().graph, /*isEager=*/true);
      else if (round % 3 == 1)
        descend(cheapest().graph, /*isEager=*/false);
      for (Graph graph : {favourite(), shallowest().graph}) {
        const uint32_t depth = graph.depth() + (round % 3 == 2 ? 1 : 0);
        graph = recover(recover(std::move(graph), depth), depth);
        if (round % 3 == 2)
          descend(std::move(graph), /*isEager=*/false);
      }
      idle = improvements == before ? idle + 1 : 0;
    }
  }

  /// The shallowest may be all that fits a ring, and a smaller ring can make up for a higher
  /// estimate. Scheduling a large circuit takes too long to be worth a slight gain.
  std::vector<Graph> shortlist() {
    constexpr double kRingGain = 1.6;
    const size_t most = isSmall(input) ? 5 : 2;
    const double worthwhile = inputEstimate * (isSmall(input) ? 1 : kSlightGain);
    const double bound = kRingGain * cheapest().estimate;
    std::vector<Graph> circuits;
    size_t left = best.size();
    for (auto &[depth, candidate] : best) {
      const bool isFirst = left-- == best.size();
      if (objective == Objective::Depth && !isFirst)
        break;
      if ((depth < input.depth() || candidate.estimate < worthwhile) &&
          (isFirst || left == 0 || (circuits.size() + 1 < most && candidate.estimate < bound)))
        circuits.push_back(std::move(candidate.graph));
    }
    return circuits;
  }

  Objective objective;
  Graph input;
  Recipes recipes;
  std::map<uint32_t, Candidate> best; ///< By depth. A deeper one is cheaper.
  double inputEstimate = 0;
  uint64_t budget;
  uint64_t work = 0;
  uint64_t improvements = 0;
  uint32_t recoveries = 0;
  uint32_t seed = 0;
};

} // namespace

Proposals searchCircuits(const Netlist &netlist, Objective objective) {
  return Search(netlist, objective).run();
}

} // namespace ringsmith::logic
