#include "passes/Model/gates/tfhe/Cuts.h"

#include <string_view>

namespace ringsmith::gates {
namespace {

/// So many cuts are kept for each of the two goals, of so many that are looked at.
constexpr size_t kKeptCuts = 5;
constexpr size_t kTriedCuts = 24;

/// Keeps one leaf of a constant function, as a bootstrap needs a term.
void dropIdleLeaves(Cut &cut) {
  Leaves kept;
  for (unsigned leaf = 0; leaf < cut.leaves.count; ++leaf)
    if (derivative(cut.function, leaf) != 0 || (kept.count == 0 && leaf + 1 == cut.leaves.count)) {
      cut.function = swapVariables(cut.function, kept.count, leaf);
      kept.nodes[kept.count++] = cut.leaves.nodes[leaf];
    }
  cut.leaves = kept;
}

class Enumerator {
public:
  Enumerator(const Netlist &netlist, PhaseFinder &phases, CutOptions options)
      : netlist(netlist), phases(phases), options(options),
        fanouts(netlist.inputs + 1 + netlist.gates.size()) {
    for (const Netlist::Gate &gate : netlist.gates)
      for (const Netlist::Literal operand : {gate.lhs, gate.rhs})
        ++fanouts[operand / 2];
    for (const Netlist::Literal output : netlist.outputs)
      ++fanouts[output / 2];
    cuts.ofNode.resize(netlist.inputs + 1);
    cuts.arrivals.resize(netlist.inputs + 1);
    cuts.shares.resize(netlist.inputs + 1);
  }

  std::optional<Cuts> run() {
    for (const Netlist::Gate &gate : netlist.gates) {
      std::vector<Cut> kept = takeFixed(cuts.ofNode.size());
      if (kept.empty())
        kept = choose(gate);
      if (kept.empty())
        return std::nullopt;
      cuts.arrivals.push_back(kept.front().arrival);
      cuts.shares.push_back(kept.front().flow /
                            static_cast<float>(std::max(fanouts[cuts.ofNode.size()], 1U)));
      cuts.ofNode.push_back(std::move(kept));
    }
    return std::move(cuts);
  }

private:
  /// A union of two cuts, whose function is not known yet.
  struct Candidate {
    Cut cut;
    const Cut *lhs;
    const Cut *rhs;
  };

  static auto byDepth(const Cut &cut) {
    return std::tuple(cut.arrival, cut.flow, cut.leaves.count);
  }
  static auto byFlow(const Cut &cut) { return std::tuple(cut.flow, cut.leaves.count, cut.arrival); }

  void price(Cut &cut) const {
    cut.arrival = 0;
    cut.flow = 1;
    for (const Node leaf : cut.leaves.all()) {
      cut.arrival = std::max(cut.arrival, cuts.arrivals[leaf] + 1);
      cut.flow += cuts.shares[leaf];
    }
  }

  [[nodiscard]] bool isFixed(Node node) const {
    return options.fixed != nullptr && options.fixed->contains(node);
  }

  /// Empty if the node has no fixed cut, or no phase computes that.
  std::vector<Cut> takeFixed(Node node) {
    if (!isFixed(node))
      return {};
    Cut cut = options.fixed->at(node);
    if (!phases.isPossible(cut.function, cut.leaves.count))
      return {};
    price(cut);
    return {cut};
  }

  /// The operand itself comes first.
  [[nodiscard]] std::vector<Cut> cutsOf(Netlist::Literal operand) const {
    std::vector<Cut> all{{kVariables[0], {{operand / 2}, 1}}};
    if (options.leaves > 2 && !isFixed(operand / 2) &&
        !options.areApart(operand / 2, cuts.ofNode.size()))
      all.insert(all.end(), cuts.ofNode[operand / 2].begin(), cuts.ofNode[operand / 2].end());
    for (Cut &cut : all)
      cut.function = (operand & 1) != 0 ? ~cut.function : cut.function;
    return all;
  }

  /// Adds the candidate unless a kept cut has no other leaves, or no phase computes it.
  bool keep(const Netlist::Gate &gate, const Candidate &candidate, std::vector<Cut> &kept) {
    Cut cut = candidate.cut;
    if (std::ranges::any_of(kept,
                            [&](const Cut &other) { return cut.leaves.includes(other.leaves); }))
      return false;
    const TruthTable lhs = widen(candidate.lhs->function, candidate.lhs->leaves, cut.leaves);
    const TruthTable rhs = widen(candidate.rhs->function, candidate.rhs->leaves, cut.leaves);
    cut.function = gate.kind == Netlist::Kind::And ? lhs & rhs : lhs ^ rhs;
    dropIdleLeaves(cut);
    if (!phases.isPossible(cut.function, cut.leaves.count))
      return false;
    price(cut);
    kept.push_back(cut);
    return true;
  }

  std::vector<Cut> choose(const Netlist::Gate &gate) {
    const std::vector<Cut> left = cutsOf(gate.lhs);
    const std::vector<Cut> right = cutsOf(gate.rhs);
    candidates.clear();
    for (const Cut &lhs : left)
      for (const Cut &rhs : right)
        if (const std::optional<Leaves> leaves = unite(lhs.leaves, rhs.leaves, options.leaves))
          price(candidates.emplace_back(Candidate{{0, *leaves}, &lhs, &rhs}).cut);

    std::vector<Cut> kept;
    const auto keepBest = [&](auto key) {
      std::vector<const Candidate *> order;
      order.reserve(candidates.size());
      for (const Candidate &candidate : candidates)
        order.push_back(&candidate);
      std::ranges::stable_sort(order, {}, [&](const Candidate *one) { return key(one->cut); });
      for (size_t tried = 0, added = 0;
           tried < std::min(order.size(), kTriedCuts) && added < kKeptCuts; ++tried)
        added += keep(gate, *order[tried], kept) ? 1 : 0;
    };
    keepBest(byFlow);
    // Small cuts are dearer, but the users' cuts grow from them.
    keepBest(options.favourDepth ? byDepth : [](const Cut &cut) {
      return std::tuple(cut.leaves.count, cut.flow, cut.arrival);
    });
    keep(gate, candidates.front(), kept);
    if (options.favourDepth)
      std::ranges::stable_sort(kept, {}, byDepth);
    else
      std::ranges::stable_sort(kept, {}, byFlow);
    return kept;
  }

  const Netlist &netlist;
  PhaseFinder &phases;
  CutOptions options;
  std::vector<uint32_t> fanouts;
  std::vector<Candidate> candidates;
  Cuts cuts;
};

} // namespace

std::optional<Leaves> unite(const Leaves &lhs, const Leaves &rhs, unsigned most) {
  std::array<Node, size_t{2} * kMaxLeaves> all{};
  const auto count = std::ranges::set_union(lhs.all(), rhs.all(), all.begin()).out - all.begin();
  if (count > most)
    return std::nullopt;
  Leaves leaves{{}, static_cast<uint32_t>(count)};
  std::copy_n(all.begin(), count, leaves.nodes.begin());
  return leaves;
}

TruthTable widen(TruthTable function, const Leaves &from, const Leaves &to) {
  for (unsigned leaf = from.count, position = to.count; leaf-- > 0;) {
    while (to.nodes[--position] != from.nodes[leaf]) {
    }
    function = swapVariables(function, leaf, position);
  }
  return function;
}

std::optional<Phase> PhaseFinder::find(std::span<const TruthTable> functions,
                                       unsigned variables) const {
  std::optional<Phase> best;
  double most = deviations;
  for (const bool flipByHalves : {false, true})
    if (const auto phase = findPhase(functions, variables, model.cells, flipByHalves))
      if (const double own =
              model.deviations(phase->marginHalfCells, phase->norm2() * termVariance);
          own > most) {
        most = own;
        best = phase;
      }
  return best;
}

bool PhaseFinder::isPossible(TruthTable function, unsigned variables) {
  const auto [entry, isNew] = known.try_emplace(function);
  if (isNew)
    entry->second = find({&function, 1}, variables).has_value();
  return entry->second;
}

size_t PhaseFinder::Hash::operator()(TruthTable table) const {
  return std::hash<std::string_view>()({reinterpret_cast<const char *>(&table), sizeof table});
}

std::optional<Cuts> findCuts(const Netlist &netlist, PhaseFinder &phases, CutOptions options) {
  return Enumerator(netlist, phases, options).run();
}

} // namespace ringsmith::gates
