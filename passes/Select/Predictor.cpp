#include "passes/Select/Predictor.h"

#include "dialects/Exec/ExecOps.h"
#include "passes/Circuit/Passes.h"
#include "passes/Exec/Passes.h"
#include "passes/Exec/Tasks.h"
#include "passes/FHE/Adopt.h"
#include "passes/FHE/Formulas.h"
#include "passes/FHE/Layouts.h"
#include "passes/FHE/Netlists.h"
#include "passes/FHE/NumberProgram.h"
#include "passes/Model/gates/Choice.h"
#include "passes/Model/gates/SecretPart.h"
#include "passes/Model/levelled/BootstrapPlacement.h"
#include "passes/Model/scheduling/Batching.h"
#include "passes/Model/scheduling/Placement.h"
#include "passes/Select/FileBytes.h"
#include "passes/Select/LaunchTimes.h"
#include "passes/Select/Lowerings.h"
#include "runtime/common/support/Error.h"

#include "dialects/Circuit/LinearMaps.h"
#include "dialects/Circuit/Published.h"
#include "mlir/Pass/PassManager.h"
#include "passes/Model/tensors/ChooseLanes.h"
#include "runtime/common/params/bootstrap/Plan.h"

#include <bit>

using namespace mlir;

namespace ringsmith {

LogicalResult runQuietly(ModuleOp copy, function_ref<void(OpPassManager &)> addPasses) {
  const ScopedDiagnosticHandler silence(copy.getContext(), [](Diagnostic &) { return success(); });
  PassManager passes(copy.getContext());
  passes.enableVerifier(false);
  addPasses(passes);
  return passes.run(copy);
}

LogicalResult Predictor::plan(ModuleOp flat, Family family) const {
  return runQuietly(flat, [&](OpPassManager &passes) {
    addScheduling(passes, family, options);
    addCheck(passes, family, options);
    addPlanning(passes, family, options);
  });
}

double Predictor::seconds(Copy flat, Family family) const {
  return failed(plan(*flat, family)) ? INFINITY : priceLaunches(*flat).total();
}

Price Predictor::price(Copy flat) const {
  size_t mostNodes = SIZE_MAX;
  return priceWithin(std::move(flat), mostNodes);
}

Price Predictor::priceWithin(Copy flat, size_t &mostNodes) const {
  // The layouts of a circuit in stages take one batch or two, and as many levels.
  constexpr size_t kHopelessRatio = 64;
  const ScopedDiagnosticHandler silence(flat->getContext(), [](Diagnostic &) { return success(); });
  if (failed(runQuietly(
          *flat, [&](OpPassManager &passes) { addPlacement(passes, options, /*isTrial=*/true); })))
    return {};
  const FailureOr<fhe::Program> program = fhe::Program::read(*flat, fhe::Decided::Forms);
  if (failed(program) || program->graph.size() > mostNodes)
    return {};
  const auto priceOf = [&](const auto &graph, const auto &selection) {
    return selection ? Price{selection->cost, fileBytes(*flat, graph, *selection, options.batch)}
                     : Price();
  };
  if (program->ports == circuit::PortKind::Bits)
    return priceOf(program->graph,
                   searchParameters(program->graph, fhe::readReuse(*flat), {options}));
  const FailureOr<NumberGraph> numbers = fhe::readNumbers(*flat, *program);
  if (failed(numbers))
    return {};
  const Price found = mayGainByBootstraps(*numbers, options)
                          ? Price{searchBootstraps(*numbers, {options}).cost}
                          : priceOf(*numbers, searchParameters(*numbers, {options}));
  if (std::isfinite(found.microseconds) && program->graph.has(Dataflow::Kind::RealPart))
    mostNodes = std::min(mostNodes, kHopelessRatio * program->graph.size());
  return found;
}

Price Predictor::priceGates(const Netlist &circuit, ModuleOp ports) const try {
  std::vector<bool> isPublic = fhe::publicWires(ports);
  isPublic.resize(circuit.inputs);
  const gates::SecretPart part = gates::findSecretPart(circuit, isPublic);
  const std::optional<gates::Choice> choice = gates::chooseMapping(
      part.netlist, {options.gateScheme(), options.ring, options.batch, gates::Folding{},
                     gates::State::of(circuit::getStateBits(ports), part.secretInputs)});
  return choice ? Price{choice->microseconds, fileBytes(ports, choice->parameters, options.batch)}
                : Price();
} catch (const Error &) {
  return {}; // There is no such ring, as circuit-to-gates will say.
}

Price Predictor::priceNumbers(Copy flat) const {
  const ScopedDiagnosticHandler silence(flat->getContext(), [](Diagnostic &) { return success(); });
  if (failed(runQuietly(
          *flat, [](OpPassManager &passes) { passes.addPass(createCircuitBalanceProducts()); })))
    return {};
  const FailureOr<std::set<size_t>> layouts = findLayouts(*flat);
  return failed(layouts) ? Price() : cheapest(*flat, *layouts).price;
}

double Predictor::leastBytes(Copy flat) const {
  if (failed(runQuietly(*flat, [&](OpPassManager &passes) {
        addScheduling(passes, Family::Levelled, options);
        addCheck(passes, Family::Levelled, options);
        passes.addPass(createFHEToExec());
        passes.addPass(createExecFuse());
      })))
    return INFINITY;
  FailureOr<exec::Tasks> tasks = exec::Tasks::read(*flat);
  if (failed(tasks))
    return INFINITY;
  tasks->compactTwiddles = true;
  return static_cast<double>(
      tasks->deviceBytes(leastArenaUnits(tasks->graph, batchTasks(tasks->graph, 0))));
}

double Predictor::launchLatency(Copy flat) const {
  // Fitted to programs of 1 to 20 ms on an H100. A launch is up to five kernels.
  constexpr double kLatency = 8;
  if (failed(plan(*flat, Family::Levelled)))
    return INFINITY;
  double launches = 0;
  flat->walk([&](exec::LaunchOp) { ++launches; });
  const uint32_t slots = fhe::toParameters(fhe::getParametersAttr(*flat)).slots();
  return kLatency * launches * static_cast<double>(llvm::divideCeil(options.batch, slots));
}

FailureOr<std::set<size_t>> Predictor::findLayouts(ModuleOp flat, bool savesMemory) const {
  // A map between two ciphertexts has up to this many diagonals, each a plaintext.
  constexpr size_t kMaxLanes = 1024;
  // Even the smallest ring has more slots than this, so some would be idle.
  constexpr uint64_t kMaxPackedRows = 1024;
  // A circuit with stages takes a ring of this many slots or more, unless it is shallow.
  constexpr uint64_t kStagedSlots = 1 << 15;
  constexpr uint64_t kShallowSlots = 2 * kMaxPackedRows;
  const uint64_t maxRows = circuit::getMaxRows(flat);
  const bool mayHaveStages = flat->hasAttr(circuit::kApproximatedAttrName);
  if (flat->hasAttr(fhe::kLanesAttrName) || options.batch == 0)
    return std::set<size_t>{fhe::getLanes(flat)};
  const std::vector<Port> inputs = circuit::getInputPorts(flat);
  const auto slotsOr = [&](uint64_t likely) -> uint64_t {
    return options.ring != 0 ? Ring(options.ring).dimension() / 2 : likely;
  };
  if (circuit::hasTensors(flat)) {
    const FailureOr<circuit::LocatedFormula> source = fhe::mainFormula(flat);
    if (failed(source))
      return failure();
    const Formula &formula = source->formula;
    const bool isStaged = fhe::hasStages(formula);
    const uint64_t slots = slotsOr(isStaged ? kStagedSlots : kShallowSlots);
    const size_t widest = fhe::widestLayer(formula, {}, circuit::getOutputPorts(flat));
    std::set<size_t> layouts =
        tensors::findLaneChoices(formula, inputs, widest, options.batch, slots);
    const size_t most = slots / std::bit_ceil(options.batch);
    if (const size_t lanes = *layouts.rbegin();
        savesMemory && isStaged && lanes < most &&
        tensors::gainsByDoubling(formula, inputs, widest, lanes))
      layouts = {2 * lanes};
    if (isStaged && *layouts.rbegin() * bootstrap::kLeastCopies <= most)
      layouts.insert(most);
    return layouts;
  }
  if (!mayHaveStages && (maxRows != 0 || options.batch > kMaxPackedRows))
    return std::set<size_t>{1};
  size_t widestPort = 1;
  for (const Port &port : inputs)
    widestPort = std::max(widestPort, port.isPublic || !port.number ? 1 : port.wires());
  if (widestPort == 1)
    return std::set<size_t>{1};
  const FailureOr<circuit::LocatedFormula> source = fhe::mainFormula(flat);
  if (failed(source))
    return failure();
  const bool isStaged = fhe::hasStages(source->formula);
  if (fhe::findUnpackable(source->formula, maxRows) != nullptr ||
      (!isStaged && options.batch > kMaxPackedRows))
    return std::set<size_t>{1};
  const size_t widest = fhe::widestLayer(source->formula, inputs, circuit::getOutputPorts(flat));
  // Each layout takes a search for bootstraps, so few are tried: the one that fills the ring, and
  // one in which the lanes repeat so often that bootstraps are sparse.
  if (isStaged) {
    const uint64_t rows =
        std::bit_ceil(maxRows != 0 ? std::min<uint64_t>(maxRows, options.batch) : options.batch);
    const uint64_t slots = slotsOr(kStagedSlots);
    const size_t most = std::clamp<size_t>(slots / rows, 1, kMaxLanes);
    std::set<size_t> layouts{1, std::bit_ceil(std::min(widest, most))};
    if (const size_t sparse = std::bit_ceil(widest) * bootstrap::kLeastCopies; sparse <= most)
      layouts.insert(sparse);
    return layouts;
  }
  // Digits feed their products through sparse maps, of which every diagonal would be a plaintext.
  const size_t products =
      std::ranges::count(source->formula.nodes, Formula::Kind::Product, &Formula::Node::kind);
  if (circuit::hasForms(flat) && (widest > 2 * kMaxLanes || products > kMaxLanes))
    return std::set<size_t>{1};
  return std::set<size_t>{1, std::bit_ceil(std::min(widestPort, kMaxLanes)),
                          std::bit_ceil(std::min(widest, kMaxLanes))};
}

Predictor::Layout Predictor::cheapest(ModuleOp flat, const std::set<size_t> &layouts) const {
  Layout best{{}, *layouts.begin()};
  size_t mostNodes = SIZE_MAX;
  for (const size_t lanes : llvm::reverse(layouts)) {
    Copy copy = flat.clone();
    fhe::setCount(*copy, fhe::kLanesAttrName, static_cast<int64_t>(lanes));
    if (const Price found = priceWithin(std::move(copy), mostNodes);
        found.total(byteCost) <= best.price.total(byteCost))
      best = {found, lanes};
  }
  return best;
}

} // namespace ringsmith
