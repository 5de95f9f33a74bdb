#include "passes/Model/gates/tfhe/Cover.h"

namespace ringsmith::gates {
namespace {

constexpr uint32_t kUnneeded = UINT32_MAX;
constexpr uint32_t kNever = UINT32_MAX / 2;
/// Of the rotations that read a leaf, a gate looks at so many, the nearest in the netlist.
constexpr size_t kNeighbours = 6;
/// Each leaf that a rotation gains for a gate with other leaves is charged this share of a
/// bootstrap, as it takes room that a better member might have had.
constexpr float kUnitingCost = 0.1F;

class Coverer {
public:
  Coverer(const Cuts &cuts, const PhaseFinder &phases, const std::vector<bool> &isLone,
          CutOptions options)
      : cuts(cuts), phases(phases), isLone(isLone), options(options),
        due(cuts.ofNode.size(), kUnneeded), readers(cuts.ofNode.size()) {}

  std::vector<Rotation> run(const Netlist &netlist) {
    uint32_t last = 0;
    for (const Netlist::Literal output : netlist.outputs)
      last = std::max(last, cuts.arrivals[output / 2]);
    for (const Netlist::Literal output : netlist.outputs)
      due[output / 2] = options.favourDepth ? last : kNever;
    for (Node node = due.size(); --node > netlist.inputs;)
      if (due[node] != kUnneeded)
        adopt(choose(node));
    return std::move(rotations);
  }

private:
  struct Option {
    float cost;
    size_t position; ///< The position of the rotation that it replaces, or past the last.
    uint32_t time;
    Rotation rotation;
  };

  /// The area flow of the leaves that nothing needs yet.
  [[nodiscard]] float flowOfNew(const Leaves &leaves) const {
    float flow = 0;
    for (const Node leaf : leaves.all())
      flow += due[leaf] == kUnneeded ? cuts.shares[leaf] : 0;
    return flow;
  }

  [[nodiscard]] bool arriveBefore(const Leaves &leaves, uint32_t time) const {
    return std::ranges::all_of(leaves.all(), [&](Node leaf) { return cuts.arrivals[leaf] < time; });
  }

  [[nodiscard]] Option choose(Node node) const {
    std::optional<Option> best;
    const Cut *alone = nullptr;
    for (const Cut &cut : cuts.ofNode[node])
      if (cut.arrival <= due[node] &&
          (alone == nullptr || flowOfNew(cut.leaves) < flowOfNew(alone->leaves)))
        alone = &cut;
    float least = 1 + flowOfNew(alone->leaves);
    for (const Cut &cut : cuts.ofNode[node])
      for (const size_t position : isLone[node] ? std::vector<size_t>() : neighbours(cut))
        if (std::optional<Option> joined = join(node, cut, position, least)) {
          least = joined->cost;
          best = std::move(joined);
        }
    if (best)
      return std::move(*best);
    const Phase phase = phases.find({&alone->function, 1}, alone->leaves.count).value();
    return {least, rotations.size(), due[node], {alone->leaves, {node}, {alone->function}, phase}};
  }

  [[nodiscard]] std::vector<size_t> neighbours(const Cut &cut) const {
    std::vector<size_t> found;
    for (const Node leaf : cut.leaves.all()) {
      const std::span all(readers[leaf]);
      for (const uint32_t position : all.last(std::min(all.size(), kNeighbours)))
        if (std::ranges::count(found, position) == 0)
          found.push_back(position);
    }
    return found;
  }

  /// The rotation with one more member, if that is possible and costs less than `bound`.
  [[nodiscard]] std::optional<Option> join(Node node, const Cut &cut, size_t position,
                                           float bound) const {
    const Rotation &old = rotations[position];
    const uint32_t nested = std::max(cut.leaves.count, old.leaves.count);
    const std::optional<Leaves> all = unite(cut.leaves, old.leaves, kMaxLeaves);
    if (!all || options.areApart(node, old.members.front()))
      return std::nullopt;
    const Leaves &leaves = *all;
    const float cost = flowOfNew(leaves) + kUnitingCost * static_cast<float>(leaves.count - nested);
    const uint32_t time = std::min(times[position], due[node]);
    if (old.members.size() == kMaxResults || isLone[old.members.front()] ||
        leaves.all().back() >= node || !arriveBefore(leaves, time) || cost >= bound)
      return std::nullopt;
    Rotation joined{leaves, old.members, {}, {}};
    joined.members.push_back(node);
    for (const TruthTable function : old.functions)
      joined.functions.push_back(widen(function, old.leaves, leaves));
    joined.functions.push_back(widen(cut.function, cut.leaves, leaves));
    const std::optional<Phase> phase = phases.find(joined.functions, leaves.count);
    if (!phase)
      return std::nullopt;
    joined.phase = *phase;
    return Option{cost, position, time, std::move(joined)};
  }

  void adopt(Option option) {
    if (option.position == rotations.size()) {
      rotations.emplace_back();
      times.emplace_back();
    }
    for (const Node leaf : option.rotation.leaves.all()) {
      due[leaf] = std::min(due[leaf], option.time - 1);
      if (std::ranges::count(rotations[option.position].leaves.all(), leaf) == 0)
        readers[leaf].push_back(option.position);
    }
    rotations[option.position] = std::move(option.rotation);
    times[option.position] = option.time;
  }

  const Cuts &cuts;
  const PhaseFinder &phases;
  const std::vector<bool> &isLone;
  CutOptions options;
  std::vector<uint32_t> due; ///< For each node, in bootstraps from the inputs.
  std::vector<std::vector<uint32_t>> readers;
  std::vector<Rotation> rotations;
  std::vector<uint32_t> times; ///< When each rotation is due.
};

} // namespace

std::vector<Rotation> cover(const Netlist &netlist, const Cuts &cuts, const PhaseFinder &phases,
                            const std::vector<bool> &isLone, CutOptions options) {
  return Coverer(cuts, phases, isLone, options).run(netlist);
}

GateProgram toProgram(const Netlist &netlist, std::vector<Rotation> rotations,
                      std::vector<Node> &nodeOfWire) {
  // Members join from the last node back, so the last member is the earliest.
  std::ranges::sort(rotations, {}, [](const Rotation &one) { return one.members.back(); });
  GateProgram program(netlist.inputs);
  std::unordered_map<Netlist::Literal, Wire> wires;
  nodeOfWire.clear();
  const auto define = [&](Node node) {
    wires[2 * node] = nodeOfWire.size();
    nodeOfWire.push_back(node);
  };
  for (Node input = 1; input <= netlist.inputs; ++input)
    define(input);
  for (const Rotation &rotation : rotations) {
    const Phase &phase = rotation.phase;
    Gate gate{Gate::Kind::Bootstrap, {}, rotation.members.front()};
    for (const Node leaf : rotation.leaves.all())
      gate.operands.push_back(wires.at(2 * leaf));
    gate.weights.assign(phase.weights.begin(), phase.weights.begin() + rotation.leaves.count);
    gate.offset = phase.offset;
    gate.tables.assign(phase.tables.begin(), phase.tables.begin() + rotation.members.size());
    program.add(std::move(gate));
    std::ranges::for_each(rotation.members, define);
  }
  for (const Netlist::Literal output : netlist.outputs) {
    if (!wires.contains(output)) {
      const Wire negation = program.add({Gate::Kind::Not, {wires.at(output ^ 1)}, output / 2});
      wires[output] = negation;
      nodeOfWire.push_back(output / 2);
    }
    program.outputs.push_back(wires[output]);
  }
  return program;
}

} // namespace ringsmith::gates
