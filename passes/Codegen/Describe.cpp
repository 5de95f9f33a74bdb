#include "passes/Codegen/Describe.h"

#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "dialects/Exec/ExecOps.h"
#include "passes/Codegen/InputReads.h"
#include "passes/Exec/LowerKernel.h"
#include "passes/Exec/Tasks.h"
#include "passes/FHE/Formulas.h"
#include "passes/FHE/Netlists.h"
#include "passes/FHE/NumberProgram.h"
#include "passes/FHE/Program.h"
#include "passes/Gates/Module.h"
#include "passes/Model/levelled/NumberAnalysis.h"

using namespace mlir;

namespace ringsmith {
namespace {

void countOperations(const fhe::Program &program, Statistics &statistics) {
  using Kind = Dataflow::Kind;
  statistics.bootstraps = program.graph.lookups.size();
  const Dataflow &graph = program.graph;
  statistics.ckksBootstraps = pairBootstraps(graph).size();
  std::vector<uint64_t> depth(graph.size());
  for (NodeId node = 0; node < graph.size(); ++node) {
    const bool isProduct = graph.kind(node) == Kind::Mul && program.type(node).getDegree() == 2;
    for (const NodeId operand : graph.operands(node))
      depth[node] = std::max(depth[node], depth[operand] + (isProduct ? 1 : 0));
    statistics.depth = std::max(statistics.depth, depth[node]);
    statistics.multiplications += isProduct ? 1 : 0;
    statistics.relinearizations += graph.kind(node) == Kind::Relinearize ? 1 : 0;
    statistics.modSwitches += graph.kind(node) == Kind::ModSwitch ? 1 : 0;
  }
}

Place toPlace(int32_t address) {
  return {static_cast<uint32_t>(address < 0 ? -1 - address : address), address < 0};
}

/// By their data, which MLIR holds once for all that are equal.
using Patterns = DenseMap<const int32_t *, uint32_t>;

void addConstant(Attribute lanes, PlaintextPlace place, Manifest &manifest, Patterns &patterns) {
  const std::optional<WeightLanes> diagonal = readWeightLanes(lanes);
  if (!diagonal)
    return manifest.constants.push_back({std::move(place), toNumbers(cast<ArrayAttr>(lanes))});
  const auto [known, isNew] = patterns.try_emplace(diagonal->pattern.data(), patterns.size());
  if (isNew)
    manifest.patterns.push_back(diagonal->pattern);
  manifest.constants.push_back({std::move(place), {}, diagonal->weights, known->second});
}

void addPlace(exec::PlaceOp op, Manifest &manifest, Patterns &patterns) {
  CiphertextPlace value{{}, op.getLimbs(), op.getLog2Noise().convertToDouble()};
  if (op.getFactorAttr())
    value.factor = toNumber(op.getFactorAttr());
  std::ranges::transform(op.getOffsets(), value.polys.begin(), toPlace);
  switch (op.getRole()) {
  case exec::Role::Input:
    return manifest.inputs.push_back(value);
  case exec::Role::Plaintext:
    return manifest.plaintexts.push_back({value.polys[0], value.limbs, value.factor});
  case exec::Role::Constant:
    return addConstant(op.getLanesAttr(), {value.polys[0], value.limbs, value.factor}, manifest,
                       patterns);
  case exec::Role::Key:
    return manifest.keys.push_back(value.polys[0]);
  case exec::Role::Output:
    return manifest.outputs.push_back(value);
  case exec::Role::RawProbe:
  case exec::Role::SwitchedProbe:
  case exec::Role::TransformedProbe:
    return manifest.probes.push_back({static_cast<uint32_t>(manifest.statistics.kernelLaunches),
                                      value, op.getRole() != exec::Role::RawProbe,
                                      op.getRole() == exec::Role::TransformedProbe});
  }
}

/// The transforms of a look-up depend on the rows, and are left out.
uint64_t transformedLimbs(exec::StepAttr step, const exec::Work &work,
                          const Parameters &parameters) {
  if (work.keySwitches == 0)
    return work.transforms;
  const Basis basis = work.keyBasis;
  const uint64_t digits = parameters.keys[step.usedKeys()[0]].digits(basis.chain);
  return work.transforms + (work.startsInNtt ? basis.chain : 0) +
         (digits + parameters.polys() * work.keySwitches) * basis.limbs();
}

void addLaunch(exec::LaunchOp launch, Manifest &manifest) {
  const exec::StepAttr step = launch.getStep();
  const exec::Work work = step.work(launch.row(0));
  Statistics &statistics = manifest.statistics;
  ++statistics.kernelLaunches;
  if (manifest.gates)
    manifest.widestLaunch = std::max(manifest.widestLaunch, launch.getCount());
  statistics.nttLimbs += launch.getCount() * transformedLimbs(step, work, manifest.parameters);
  statistics.rotations += launch.getCount() * work.rotations;
  if (step.traits().addsToTotal) {
    manifest.totalLimbs.insert(manifest.totalLimbs.end(), launch.getCount(), step.getLimbs());
    for (RowPass &pass : manifest.passes)
      if (pass.totals == manifest.totalLimbs.size())
        pass.launches = statistics.kernelLaunches;
  }
}

/// The states are no ports to anyone else.
void describeFold(ArrayRef<int32_t> runs, Manifest &manifest) {
  RowFold &fold = manifest.fold;
  fold.firstMerging = runs[0];
  fold.firstFinal = runs[1];
  fold.rowBits = manifest.inputPorts.end()[-ptrdiff_t{circuit::kFoldInputs}].width;
  const size_t bits = manifest.outputPorts.back().width;
  const auto take = [&](std::vector<CiphertextPlace> &from, std::vector<CiphertextPlace> &to) {
    llvm::append_range(to, ArrayRef(from).take_back(bits));
    from.resize(from.size() - bits);
  };
  take(manifest.inputs, fold.total);
  take(manifest.inputs, fold.later);
  take(manifest.inputs, fold.earlier);
  take(manifest.outputs, fold.merged);
  take(manifest.outputs, fold.made);
  manifest.sanitization.outputs.resize(manifest.outputs.size());
  manifest.inputPorts.resize(manifest.inputPorts.size() - circuit::kFoldInputs);
  manifest.outputPorts.resize(manifest.outputPorts.size() - circuit::kFoldOutputs);
}

LogicalResult describeClearPart(ModuleOp module, Manifest &manifest) {
  auto take = [](auto found, auto &field) {
    if (succeeded(found))
      field = std::move(*found);
    return LogicalResult(found);
  };
  if (circuit::getPortKind(module) == circuit::PortKind::Bits)
    return take(fhe::clearNetlist(module), manifest.clear);
  manifest.lanes = fhe::getLanes(module);
  return take(fhe::clearFormula(module), manifest.clearFormula);
}

LogicalResult describeRing(ModuleOp module, AnalysisManager analyses, Manifest &manifest) {
  const FailureOr<fhe::Program> &program = analyses.getAnalysis<fhe::ScheduleAnalysis>();
  if (failed(program))
    return failure();
  const fhe::ParametersAttr parameters = fhe::getParametersAttr(module);
  manifest.parameters = fhe::toParameters(parameters);
  manifest.statistics.batchRows = parameters.getBatch();
  countOperations(*program, manifest.statistics);
  if (circuit::getMaxRows(module) == 0)
    return success();
  const FailureOr<NumberGraph> numbers = fhe::readNumbers(module, *program);
  if (succeeded(numbers))
    manifest.mostBatches = mostBatches(*numbers, manifest.parameters);
  return numbers;
}

LogicalResult describeGates(ModuleOp module, AnalysisManager analyses, Manifest &manifest) {
  const FailureOr<gates::Module> &read = analyses.getAnalysis<gates::ModuleAnalysis>();
  if (failed(read))
    return failure();
  manifest.gates = read->parameters;
  manifest.statistics.batchRows = read->batchRows;
  manifest.statistics.depth = read->program.deepestPath().size();
  manifest.statistics.bootstraps = read->program.refreshes();
  return success();
}

} // namespace

LogicalResult describeSchedule(ModuleOp module, AnalysisManager analyses, Manifest &manifest) {
  if (failed(
          (fhe::getGatesAttr(module) ? describeGates : describeRing)(module, analyses, manifest)) ||
      failed(describeClearPart(module, manifest)))
    return failure();
  manifest.inputPorts = circuit::getInputPorts(module);
  manifest.uniformPorts = circuit::getUniformPorts(module);

  Statistics &statistics = manifest.statistics;
  statistics.isMeasured = module->hasAttr(circuit::kMeasuredAttrName);
  const auto source = module->getAttrOfType<fhe::SourceAttr>(fhe::kSourceAttrName);
  statistics.sourceDepth = source ? source.getDepth() : statistics.depth;
  statistics.sourceMultiplications =
      source ? source.getMultiplications() : statistics.multiplications;
  return success();
}

void describeLayout(ModuleOp module, Manifest &manifest) {
  const exec::MemoryAttr memory = exec::getMemoryAttr(module);
  manifest.arenaUnits = memory.getArena();
  manifest.hostUnits = memory.getHost();
  manifest.onceLaunches = memory.getOnce();
  if (manifest.gates)
    manifest.gates->rows = memory.getRows();
  if (const DenseI32ArrayAttr wires = memory.getKept())
    manifest.keptWires.assign(wires.asArrayRef().begin(), wires.asArrayRef().end());
  if (const DenseI32ArrayAttr passes = memory.getPasses())
    for (const int32_t totals : passes.asArrayRef())
      manifest.passes.push_back({0, static_cast<uint32_t>(totals)});
  manifest.compactTwiddles = module->hasAttr(exec::kCompactAttrName);
  for (const func::FuncOp function : module.getOps<func::FuncOp>())
    if (function->hasAttr(exec::kKernelAttrName))
      manifest.kernels.push_back(exec::describeKernel(function));
  Patterns patterns;
  for (Operation &op : module.lookupSymbol<func::FuncOp>(circuit::kMainName).front())
    if (auto place = dyn_cast<exec::PlaceOp>(op)) {
      addPlace(place, manifest, patterns);
    } else if (auto launch = dyn_cast<exec::LaunchOp>(op)) {
      addLaunch(launch, manifest);
    }
  manifest.inputReads = findInputReads(module, manifest);
  if (const DenseI32ArrayAttr runs = memory.getRuns())
    describeFold(runs.asArrayRef(), manifest);
}

} // namespace ringsmith
