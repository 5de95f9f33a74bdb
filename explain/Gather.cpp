#include "dialects/Circuit/Ports.h"
#include "dialects/Exec/ExecOps.h"
#include "explain/Explanation.h"
#include "passes/FHE/Model/LookupCost.h"
#include "passes/FHE/NumberProgram.h"
#include "passes/Gates/Module.h"
#include "passes/Gates/Passes.h"
#include "passes/Pipeline.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace ringsmith {
namespace {

/// The chosen ring, and for each size of transform the one with the most slots.
std::vector<Ring> ringsToCompare(const Ring &chosen) {
  std::map<unsigned, Ring> widest;
  for (const Ring &ring : Ring::primeRings())
    if (Ring &best = widest.try_emplace(ring.logNttSize(), ring).first->second;
        ring.slots() > best.slots())
      best = ring;
  std::vector<Ring> rings;
  for (const Ring &ring : Ring::primeRings())
    if (ring == chosen || ring == widest.at(ring.logNttSize()))
      rings.push_back(ring);
  if (chosen.isComposite())
    rings.push_back(chosen);
  return rings;
}

const Scheme &costModel(const Parameters &parameters) {
  return parameters.ring.isPowerOfTwo() ? powerOfTwoScheme()
                                        : bitScheme(schemeName(parameters.scheme));
}

/// The chosen ring and its neighbours, under each scheme that the circuit's types allow.
void compareNumberRings(ModuleOp module, const fhe::Program &program,
                        const PipelineOptions &options, Explanation &explanation) {
  const FailureOr<NumberGraph> numbers = fhe::readNumbers(module, program);
  if (failed(numbers))
    return;
  const fhe::ParametersAttr attribute = fhe::getParametersAttr(module);
  const Parameters chosen = fhe::toParameters(attribute);
  std::vector schemes{SchemeKind::Bgv, SchemeKind::Bfv};
  if (chosen.scheme == SchemeKind::Ckks)
    schemes = {SchemeKind::Ckks};
  for (const Ring &ring : Ring::powerOfTwoRings())
    for (const SchemeKind scheme : schemes) {
      if (ring.index() > 2 * chosen.ring.index() || 2 * ring.index() < chosen.ring.index())
        continue;
      const std::optional<NumberSelection> found =
          selectParameters({*numbers,
                            {scheme},
                            {ring},
                            attribute.getBatch(),
                            options.securityBits,
                            options.has(Optimization::TunedKeys),
                            0,
                            chosen.wordBits});
      explanation.rings.push_back({ring, found ? found->parameters.log2QP() : 0,
                                   found ? found->cost : 0, scheme,
                                   found ? found->parameters.slots() / numbers->lanes : 0});
    }
}

std::string sourceLine(llvm::SourceMgr &sources, FileLineColLoc place) {
  constexpr size_t kMostShown = 160;
  for (unsigned id = 1; id <= sources.getNumBuffers(); ++id) {
    const llvm::MemoryBuffer &file = *sources.getMemoryBuffer(id);
    if (file.getBufferIdentifier() != place.getFilename().getValue())
      continue;
    if (const char *start = sources.FindLocForLineAndColumn(id, place.getLine(), 1).getPointer())
      return StringRef(start, file.getBufferEnd() - start)
          .take_until([](char c) { return c == '\n' || c == '\r'; })
          .trim()
          .take_front(kMostShown)
          .str();
  }
  return "";
}

Explanation::PathStep describeStep(Location location, llvm::SourceMgr &sources) {
  Explanation::PathStep step;
  location->walk([&](Location part) {
    if (auto place = dyn_cast<FileLineColLoc>(part)) {
      if (step.place.empty())
        step.line = sourceLine(sources, place);
      step.place +=
          (Twine(step.place.empty() ? "" : " from ") +
           llvm::sys::path::filename(place.getFilename().getValue()) + ":" + Twine(place.getLine()))
              .str();
    }
    return WalkResult::advance();
  });
  return step;
}

/// In the unit of `Scheme`'s costs.
double costOf(exec::LaunchOp launch, const Parameters &parameters, ArrayRef<int64_t> limbUnits) {
  const Scheme &scheme = costModel(parameters);
  const exec::StepAttr step = launch.getStep();
  const double limbs = static_cast<double>(launch.getCount()) * step.getLimbs();
  const ArrayRef<int32_t> rows = launch.getRows();
  switch (step.getKind()) {
  case exec::Kind::Relinearize:
  case exec::Kind::RelinearizeCoefficients:
  case exec::Kind::Rotate: {
    const SmallVector<uint32_t> keys = step.usedKeys();
    return static_cast<double>(launch.getCount() * keys.size()) *
           scheme.keySwitchCost({step.getLimbs(), step.getSpecial()},
                                parameters.keys[keys[0]].digitLimbs);
  }
  case exec::Kind::ToNtt:
    return limbs * scheme.costs().transform;
  case exec::Kind::ToCoefficients:
  case exec::Kind::ScaleDown:
    return limbs * (scheme.costs().transform + 3 * scheme.costs().move);
  case exec::Kind::ModSwitch:
  case exec::Kind::Extend:
  case exec::Kind::Accumulate:
    return limbs * 2 * scheme.costs().move;
  case exec::Kind::Matrix: // About 32 products take the time of one load.
    return (static_cast<double>(rows.size()) +
            static_cast<double>(launch.getWeightsAttr().size()) / 32) *
           step.getLimbs() * scheme.costs().move;
  case exec::Kind::Pointwise:
    return static_cast<double>(rows.size() * step.getLimbs() * limbUnits[step.getIndex()]) *
           scheme.costs().move;
  default:
    double units = 0;
    for (size_t size = 2; size < rows.size(); size += 3)
      units += rows[size];
    return units * scheme.costs().transfer;
  }
}

void explainGates(ModuleOp module, llvm::SourceMgr &sources, Explanation &explanation) {
  const FailureOr<gates::Module> read = gates::Module::read(module);
  if (failed(read))
    return;
  for (const gates::Wire wire : read->program.deepestPath())
    explanation.deepestPath.push_back(describeStep(read->values[wire].getLoc(), sources));
}

void explainGateLaunches(ModuleOp module, Explanation &explanation) {
  const auto model = gates::makeGateModel(fhe::toParameters(fhe::getGatesAttr(module)));
  const uint64_t rows = module->getAttrOfType<IntegerAttr>(exec::kRowsAttrName).getInt();
  module.walk([&](exec::LaunchOp launch) {
    const auto kind = static_cast<gates::Gate::Kind>(launch.getStep().getIndex());
    const StringRef name = kind == gates::Gate::Kind::Bootstrap
                               ? "bootstrap"
                               : stringifyGateKind(static_cast<fhe::GateKind>(kind));
    explanation.seconds[name.str()] +=
        1e-6 * model->launchMicroseconds(kind, rows * launch.getCount());
  });
}

} // namespace

void explainSchedule(ModuleOp module, llvm::SourceMgr &sources, const PipelineOptions &options,
                     Explanation &explanation) {
  if (const auto times = module->getAttrOfType<DictionaryAttr>(kPredictedTimesAttrName))
    for (const NamedAttribute time : times)
      if (const auto microseconds = dyn_cast<IntegerAttr>(time.getValue()))
        explanation.schemeSeconds[time.getName().str()] =
            1e-6 * microseconds.getValue().roundToDouble();
  if (fhe::getGatesAttr(module))
    return explainGates(module, sources, explanation);
  const FailureOr<fhe::Program> program = fhe::Program::read(module, fhe::Decided::Limbs);
  if (failed(program))
    return;
  const Dataflow &graph = program->graph;
  for (NodeId node = 0; node < graph.size(); ++node)
    if (graph.isSum(node) && !graph.operands(node).empty())
      explanation.sums += graph.operands(node).size() - 1;
  for (const NodeId node : deepestPath(graph))
    explanation.deepestPath.push_back(describeStep(program->location(node), sources));

  const fhe::ParametersAttr chosen = fhe::getParametersAttr(module);
  if (Ring(chosen.getRing()).isPowerOfTwo())
    return compareNumberRings(module, *program, options, explanation);
  const std::vector<uint32_t> levels = switchLevels(graph);
  const Scheme &scheme = costModel(fhe::toParameters(chosen));
  for (const Ring &ring : ringsToCompare(Ring(chosen.getRing()))) {
    const std::optional<Selection> found = selectParameters({scheme,
                                                             graph,
                                                             levels,
                                                             {&ring, 1},
                                                             chosen.getBatch(),
                                                             options.securityBits,
                                                             options.has(Optimization::TunedKeys)});
    explanation.rings.push_back({ring, found ? found->parameters.log2QP() : 0,
                                 found ? found->cost : 0, scheme.kind(), ring.slots()});
  }
}

void explainLaunches(ModuleOp module, Explanation &explanation) {
  if (fhe::getGatesAttr(module))
    return explainGateLaunches(module, explanation);
  const Parameters parameters = fhe::toParameters(fhe::getParametersAttr(module));
  SmallVector<int64_t> limbUnits;
  for (const func::FuncOp function : module.getOps<func::FuncOp>())
    if (const auto units = function->getAttrOfType<IntegerAttr>(exec::kKernelAttrName))
      limbUnits.push_back(units.getInt());
  const double scale = reductionSlowdown(parameters.ring) *
                       static_cast<double>(parameters.ring.nttSize()) / (1U << 17);
  const auto launches =
      module.lookupSymbol<func::FuncOp>(circuit::kMainName).getOps<exec::LaunchOp>();
  const auto addsToTotals = [](exec::LaunchOp launch) {
    return launch.getStep().getKind() == exec::Kind::Accumulate;
  };
  auto additionsLeft = llvm::count_if(launches, addsToTotals);
  uint64_t rows = std::min<uint64_t>(parameters.slots(), fhe::getParametersAttr(module).getBatch());
  for (exec::LaunchOp launch : launches) {
    const exec::StepAttr step = launch.getStep();
    if (addsToTotals(launch) && --additionsLeft == 0)
      rows = 1;
    if (step.getKind() == exec::Kind::Lookup) {
      const LookupTime time = lookupTime(parameters, step.getKept(), rows);
      const double values = 1e-6 * launch.getCount();
      explanation.seconds["extract"] += values * time.extraction;
      explanation.seconds["bootstrap"] += values * step.getIndex() * time.bootstraps;
      explanation.seconds["repack"] += values * step.getIndex() * time.repacking;
    } else {
      explanation.seconds[stringifyKind(step.getKind()).str()] +=
          1e-6 *
          (scale * costOf(launch, parameters, limbUnits) + costModel(parameters).costs().launch);
    }
    if (const auto live = launch->getAttrOfType<IntegerAttr>("live")) {
      uint64_t &most = explanation.liveBytes[step.getLimbs()];
      most = std::max<uint64_t>(most, live.getInt() * parameters.unitBytes());
    }
  }
}

} // namespace ringsmith
