// In a program with stages, the operands of real parts are bootstrapped, each as late as it can be.
// No polynomial magnifies an error that is added there.
//
// Any other program, or one with a stage that is too long, is cut across. A value's *time* is the
// most rescales on a path to it. Dynamic programming picks the times at which every live value is
// bootstrapped, as a shortest path (Orion, Ebel et al., 2025). A value that lives through several
// of them is bootstrapped once, or not at all if it still has the levels.
#include "passes/Model/levelled/BootstrapPlacement.h"

#include <map>

namespace ringsmith {
namespace {

using Kind = Dataflow::Kind;

/// No program of so few levels gains by a bootstrap.
constexpr uint32_t kShallowLevels = 12;
constexpr uint32_t kLeastLevels = 8;
/// No ring holds more levels than this beside those of a bootstrap, nor more than the next without.
constexpr uint32_t kMostLevels = 64;
constexpr uint32_t kMostLevelsWithout = Parameters::kMaxLimbs;
/// Within a polynomial a bootstrap's error is magnified, so the operand of a real part is
/// preferred.
constexpr double kUnsettledWeight = 1.5;

/// What decides whether a value is bootstrapped at the end of a run of times.
struct Life {
  uint32_t lastUse = 0;     ///< The latest time of a rescale that needs it.
  uint32_t checkLevels = 0; ///< The levels that the check of ranges needs of it.

  auto operator<=>(const Life &) const = default;
};

class Timeline {
public:
  explicit Timeline(const NumberGraph &program)
      : graph(program.graph), servesResults(graph.size()), times(graph.size()),
        lives(graph.size()) {
    for (size_t output = 0; output < graph.outputs.size(); ++output)
      if (!program.checksRanges || output + 1 != graph.results())
        servesResults[graph.outputs[output]] = true;
    for (NodeId node = 0; node < graph.size(); ++node)
      for (const NodeId operand : graph.operands(node))
        times[node] = std::max(times[node], times[operand] + (isRescale(node) ? 1 : 0));
    std::vector<bool> isSettled(graph.size());
    for (NodeId node = graph.size(); node-- > 0;) {
      Life passed = lives[node];
      if (isRescale(node))
        passed = servesResults[node] ? Life{times[node], 0} : Life{0, passed.checkLevels + 1};
      for (const NodeId operand : graph.operands(node)) {
        servesResults[operand] = servesResults[operand] || servesResults[node];
        isSettled[operand] = isSettled[operand] || graph.kind(node) == Kind::RealPart;
        lives[operand] = {std::max(lives[operand].lastUse, passed.lastUse),
                          std::max(lives[operand].checkLevels, passed.checkLevels)};
      }
      checkLevels = std::max(checkLevels, lives[node].checkLevels);
      if (!isCandidate(node))
        continue;
      born.resize(std::max<size_t>(born.size(), times[node] + 1));
      born[times[node]][lives[node]] += isSettled[node] ? 1 : kUnsettledWeight;
    }
  }

  /// No path then has more than `levels` rescales in a row. Nothing if the check of ranges needs
  /// more.
  [[nodiscard]] std::optional<std::vector<NodeId>> place(uint32_t levels) const {
    if (checkLevels > levels)
      return std::nullopt;
    const std::vector<Run> runs = findRuns(levels);
    std::vector<bool> chosen(graph.size());
    for (NodeId node = 0; node < graph.size(); ++node)
      chosen[node] =
          isCandidate(node) && needsBootstrap(times[node], lives[node], runs[times[node]], levels);
    return dropNeedless(chosen, levels);
  }

  [[nodiscard]] std::optional<std::vector<NodeId>> placeBetweenStages(uint32_t levels) const {
    std::vector<bool> chosen(graph.size());
    for (NodeId node = 0; node < graph.size(); ++node)
      if (graph.kind(node) == Kind::RealPart && servesResults[node])
        chosen[graph.operands(node)[0]] = !graph.operands(graph.operands(node)[0]).empty();
    return std::ranges::max(countAfter(chosen)) > levels
               ? std::nullopt
               : std::optional(dropNeedless(chosen, levels));
  }

private:
  /// The times after `start`, up to and with `end`.
  struct Run {
    uint32_t start;
    uint32_t end;
  };

  [[nodiscard]] bool isRescale(NodeId node) const { return graph.kind(node) == Kind::ModSwitch; }
  /// A breach makes the values of the check so large that a bootstrap might wrap them back into
  /// range.
  [[nodiscard]] bool isCandidate(NodeId node) const {
    return isRescale(node) && servesResults[node];
  }

  static bool needsBootstrap(uint32_t time, Life life, Run run, uint32_t levels) {
    return life.lastUse > run.end || time - run.start + life.checkLevels > levels;
  }

  /// The run that each time is in.
  [[nodiscard]] std::vector<Run> findRuns(uint32_t levels) const {
    std::vector<double> costs(born.size(), INFINITY);
    std::vector<Run> runs(born.size());
    for (uint32_t end = 0; end < born.size(); ++end) {
      costs[end] = end == 0 ? 0 : INFINITY;
      for (uint32_t start = end - std::min(end, levels); start < end; ++start) {
        double cost = costs[start];
        for (uint32_t time = start + 1; time <= end && cost < costs[end]; ++time)
          for (const auto &[life, weight] : born[time])
            cost += needsBootstrap(time, life, {start, end}, levels) ? weight : 0;
        if (cost < costs[end])
          std::tie(costs[end], runs[end]) = std::pair(cost, Run{start, end});
      }
    }
    for (size_t time = runs.size(); time-- > 2;)
      if (runs[time].start + 1 < time)
        runs[time - 1] = runs[time];
    return runs;
  }

  /// The most rescales after each node, up to the next that is chosen.
  [[nodiscard]] std::vector<uint32_t> countAfter(const std::vector<bool> &chosen) const {
    std::vector<uint32_t> after(graph.size());
    for (NodeId node = graph.size(); node-- > 0;)
      for (const NodeId operand : graph.operands(node))
        after[operand] =
            std::max(after[operand], (chosen[node] ? 0 : after[node]) + (isRescale(node) ? 1 : 0));
    return after;
  }

  [[nodiscard]] std::vector<NodeId> dropNeedless(const std::vector<bool> &chosen,
                                                 uint32_t levels) const {
    const std::vector<uint32_t> after = countAfter(chosen);
    std::vector<uint32_t> before(graph.size());
    std::vector<NodeId> needed;
    for (NodeId node = 0; node < graph.size(); ++node) {
      for (const NodeId operand : graph.operands(node))
        before[node] = std::max(before[node], before[operand] + (isRescale(node) ? 1 : 0));
      if (chosen[node] && before[node] + after[node] > levels) {
        needed.push_back(node);
        before[node] = 0;
      }
    }
    return needed;
  }

  const Dataflow &graph;
  std::vector<bool> servesResults;
  std::vector<uint32_t> times;
  std::vector<Life> lives;
  uint32_t checkLevels = 0;
  std::vector<std::map<Life, double>> born; ///< The weight of the candidates of each time.
};

uint32_t countLevels(const Dataflow &graph) {
  return graph.size() == 0 ? 0 : std::ranges::max(switchLevels(graph));
}

double costOf(const NumberGraph &program, const SearchOptions &options) {
  const std::optional<NumberSelection> selection = searchParameters(program, options);
  return selection ? selection->cost : INFINITY;
}

/// The program with a bootstrap after each of `nodes`, which rise.
NumberGraph withBootstraps(const NumberGraph &program, std::span<const NodeId> nodes) {
  const Dataflow &old = program.graph;
  NumberGraph result = program;
  Dataflow &graph = result.graph;
  graph.nodes.clear();
  graph.edges.clear();
  result.facts.clear();
  std::vector<NodeId> own(old.size());
  std::vector<NodeId> used(old.size());
  for (NodeId node = 0; node < old.size(); ++node) {
    own[node] = used[node] = graph.size();
    graph.nodes.push_back(old.nodes[node]);
    graph.nodes.back().firstOperand = graph.edges.size();
    for (const NodeId operand : old.operands(node))
      graph.edges.push_back(used[operand]);
    result.facts.push_back(program.facts[node]);
    if (!std::ranges::binary_search(nodes, node))
      continue;
    used[node] = graph.size();
    graph.nodes.push_back({Kind::Bootstrap, false, static_cast<uint32_t>(graph.edges.size()), 1});
    graph.edges.push_back(own[node]);
    result.facts.emplace_back();
  }
  for (std::vector<NodeId> *list : {&graph.outputs, &graph.lookups})
    for (NodeId &node : *list)
      node = own[node];
  return result;
}

} // namespace

bool mayGainByBootstraps(const NumberGraph &program, const Target &target) {
  const std::vector<SchemeKind> schemes = target.numberSchemes(program.hasReals);
  const std::vector<Ring> all = Ring::powerOfTwoRings();
  const bool isUnlimited = target.insecure && target.ring != 0;
  return schemes.size() == 1 && isApproximate(schemes.front()) &&
         !program.graph.has(Kind::Bootstrap) && countLevels(program.graph) > kShallowLevels &&
         mayBootstrap(program, target.ring != 0 ? Ring(target.ring) : all.back(),
                      isUnlimited ? 0 : target.security);
}

BootstrapPlacement searchBootstraps(const NumberGraph &program, const SearchOptions &options) {
  // A placement must save this share of the bootstraps to be worth a search, and two that lose end
  // it. Longer runs take larger keys, so they must also save this share of the time.
  constexpr double kLeastSaving = 0.15;
  constexpr unsigned kMostLosses = 2;
  if (!mayGainByBootstraps(program, options))
    return {{}, costOf(program, options)};
  const uint32_t depth = countLevels(program.graph);
  BootstrapPlacement best{{}, depth < kMostLevelsWithout ? costOf(program, options) : INFINITY};
  const Timeline timeline(program);
  for (const auto place : {&Timeline::placeBetweenStages, &Timeline::place}) {
    size_t fewest = SIZE_MAX;
    double least = INFINITY;
    unsigned losses = 0;
    for (uint32_t levels = kLeastLevels;
         levels < std::min(depth, kMostLevels) && losses < kMostLosses; levels += 1 + levels / 12) {
      std::optional<std::vector<NodeId>> nodes = (timeline.*place)(levels);
      if (!nodes ||
          static_cast<double>(nodes->size()) > (1 - kLeastSaving) * static_cast<double>(fewest))
        continue;
      fewest = nodes->size();
      const double cost = costOf(withBootstraps(program, *nodes), options);
      losses = cost < least ? 0 : losses + 1;
      least = std::min(least, cost);
      if (cost < (best.nodes.empty() ? 1 : 1 - kLeastSaving) * best.cost || std::isinf(best.cost))
        best = {std::move(*nodes), cost};
    }
    if (std::isfinite(least))
      break;
  }
  return best;
}

} // namespace ringsmith
