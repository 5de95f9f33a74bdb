#include "passes/Model/levelled/NumberCost.h"

#include "passes/Model/levelled/LookupCost.h"
#include "passes/Model/levelled/NumberAnalysis.h"
#include "runtime/common/params/bootstrap/Resources.h"

#include <set>

namespace ringsmith {
namespace {

using Kind = Dataflow::Kind;

constexpr double kKeySwitchLaunches = 5;
/// Encoding and encrypting a ciphertext, or the reverse.
constexpr double kClientLaunches = 30;

double countSummingSteps(const Parameters &parameters, uint32_t lanes) {
  // What a further rotation of a hoisted sum costs, beside one alone.
  constexpr double kHoistedShare = 0.1;
  double steps = 0;
  for (const std::vector<SummingStep> &run : planSlotSum(parameters, lanes))
    for (const SummingStep &step : run)
      steps += 1 + kHoistedShare * static_cast<double>(step.galois.size() - 1);
  return steps;
}

class Pricing {
public:
  Pricing(const NumberGraph &program, const NumberSelection &selection)
      : scheme(ringModel(selection.parameters)), program(program), graph(program.graph),
        selection(selection), parameters(selection.parameters),
        summingSteps(countSummingSteps(parameters, program.lanes)),
        widens(widensProducts(parameters.scheme)) {}

  [[nodiscard]] uint32_t limbs(NodeId node) const {
    return selection.limbsAtLevel[selection.levels[node]];
  }

  /// In the unit of `Costs`.
  [[nodiscard]] double work(NodeId node) const {
    const double own = limbs(node);
    const double wide = widens ? 2 * own + 2 : own;
    const double finishing = wide * (costs.transform + (widens ? 6 : 2) * costs.move);
    const std::span<const NodeId> operands = graph.operands(node);
    switch (graph.kind(node)) {
    case Kind::Input:
      return program.reuse.isResident ? 0 : 2 * own * costs.transfer;
    case Kind::Encode:
      return own * costs.transfer;
    case Kind::Combine:
      return static_cast<double>(operands.size() + 1) * costs.move *
             (graph.nodes[node].isProductForm ? wide : own);
    case Kind::Mul:
      return 5 * wide * costs.move;
    case Kind::ToNtt:
      return graph.kind(operands[0]) == Kind::Constant ||
                     (graph.kind(operands[0]) == Kind::Input && program.reuse.isResident && !widens)
                 ? 0
                 : 2 * wide * (costs.transform + (widens ? 2 * costs.move : 0));
    case Kind::ToCoefficients:
      return 2 * finishing;
    case Kind::ModSwitch:
      return limbs(operands[0]) == limbs(node) ? 0 : 4 * own * costs.move;
    case Kind::Relinearize: {
      const KeyPlan::Use use = selection.keyUses.at(limbs(node));
      return (widens ? 3 * finishing : 0) +
             scheme.keySwitchCost({limbs(node), use.special}, parameters.keys[use.key].digitLimbs);
    }
    case Kind::Rotate:
      return rotation(node);
    case Kind::RealPart:
      return rotation(node) + 6 * own * costs.move;
    case Kind::RowSum:
    case Kind::SlotSum:
      return summingSteps == 0 ? 0 : summingSteps * (rotation(node) + 6 * own * costs.move);
    default:
      return 0;
    }
  }

  /// The launch time of all the nodes of this kind and level together.
  [[nodiscard]] double launches(NodeId node) const {
    switch (graph.kind(node)) {
    case Kind::Relinearize:
      return kKeySwitchLaunches + (widens ? 4 : 0);
    case Kind::Rotate:
    case Kind::RealPart:
      return 2 * kKeySwitchLaunches;
    case Kind::RowSum:
    case Kind::SlotSum:
      return summingSteps * (kKeySwitchLaunches + 1);
    case Kind::ModSwitch:
      return work(node) == 0 ? 0 : 1;
    default:
      return graph.operands(node).empty() ? 0 : 1;
    }
  }

  const RingModel &scheme;
  const Costs costs = scheme.costs();

private:
  [[nodiscard]] double rotation(NodeId node) const {
    const uint32_t galois = automorphisms(program, parameters, node).front();
    const KeyShape &key = parameters.keys[parameters.findKey(galois).value()];
    return scheme.keySwitchCost({limbs(node), key.basis.special}, key.digitLimbs);
  }

  const NumberGraph &program;
  const Dataflow &graph;
  const NumberSelection &selection;
  const Parameters &parameters;
  double summingSteps;
  bool widens;
};

} // namespace

static double bootstrapTime(const Parameters &parameters, uint32_t parts) {
  const bootstrap::Plan plan(parameters);
  const Costs costs = ringModel(parameters).costs();
  double time = 0;
  for (const bootstrap::Stage &stage : plan.stages) {
    const auto [transforms, moves, kernels] = bootstrap::countWork(parameters, plan, stage, parts);
    time += relativeSize(parameters.ring) * (transforms * costs.transform + moves * costs.move) +
            kernels * costs.launch;
  }
  return time;
}

double predictedTime(const NumberGraph &program, const NumberSelection &selection, uint64_t rows) {
  const Dataflow &graph = program.graph;
  const Pricing pricing(program, selection);
  const double size = relativeSize(selection.parameters.ring);
  const uint64_t allBatches = batchesFor(program, selection.parameters, rows);
  const auto batches = static_cast<double>(allBatches);
  const std::vector<uint32_t> passes = countBefore(graph, Kind::RowSum);
  const uint32_t allPasses = passes.empty() ? 0 : std::ranges::max(passes);
  const bool givesOneRow = allPasses != 0 && !program.hasRowResults;
  const auto runs = [&](NodeId node) {
    return countRuns(allBatches, allPasses - passes[node], givesOneRow);
  };
  const std::vector<uint32_t> rounds = countBefore(graph, Kind::Bootstrap);
  std::set<std::tuple<Kind, uint32_t, uint32_t>> launched;
  const uint64_t batchRows = std::min<uint64_t>(rows, selection.parameters.slots());
  double time = 0;
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (graph.kind(node) == Kind::Repack) {
      const LookupTime steps = lookupTime(selection.parameters, pricing.limbs(node),
                                          givesOneRow && passes[node] == allPasses ? 1 : batchRows);
      time += runs(node) * (steps.extraction + steps.bootstraps + steps.repacking);
    }
    const bool isFirst =
        launched.emplace(graph.kind(node), selection.levels[node], rounds[node]).second;
    time += runs(node) * (size * pricing.work(node) +
                          (isFirst ? pricing.launches(node) * pricing.costs.launch : 0));
  }
  if (graph.has(Kind::Bootstrap)) {
    const std::array times{bootstrapTime(selection.parameters, 1),
                           bootstrapTime(selection.parameters, 2)};
    for (const std::vector<NodeId> &group : pairBootstraps(graph))
      time += runs(group.front()) * times[group.size() - 1];
  }
  const double client = kClientLaunches * pricing.costs.launch;
  const Costs &costs = pricing.costs;
  const double limbs = selection.limbsAtLevel[0];
  const double kept = selection.keptLimbs != 0 ? selection.keptLimbs : std::min(limbs, 2.0);
  const double sanitizing = limbs * costs.sanitizing();
  const double output = client + size * (sanitizing + 2 * kept * costs.transfer);
  const size_t encrypted = program.reuse.isResident ? 0 : program.inputs.size();
  return time + batches * client * static_cast<double>(encrypted) +
         (program.givesOneRow() ? 1 : batches) * output * static_cast<double>(graph.results());
}

} // namespace ringsmith
