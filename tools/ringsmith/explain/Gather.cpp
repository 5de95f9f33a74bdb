#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToNetlist.h"
#include "dialects/Exec/ExecOps.h"
#include "passes/FHE/NumberProgram.h"
#include "passes/Gates/Module.h"
#include "passes/Model/levelled/PlainModulus.h"
#include "passes/Select/ChooseRing.h"
#include "passes/Select/FileBytes.h"
#include "passes/Select/LaunchTimes.h"
#include "passes/Select/Predictor.h"
#include "runtime/common/params/Unsafe.h"
#include "tools/ringsmith/explain/Explanation.h"

#include "tools/ringsmith/explain/Layers.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace ringsmith {
namespace {

/// The chosen ring, and for each size of transform the one with the most slots; then the
/// decomposition rings.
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
  rings.insert(rings.end(), Ring::decompositionRings().begin(), Ring::decompositionRings().end());
  if (!llvm::is_contained(rings, chosen))
    rings.push_back(chosen);
  return rings;
}

/// The search that `--ring` and `--scheme` would make, at the security that was asked for.
SearchOptions pinnedTo(const Ring &ring, SchemeKind scheme, fhe::ParametersAttr chosen,
                       const PipelineOptions &options) {
  return {{.batch = chosen.getBatch(),
           .security = options.security,
           .ring = ring.id(),
           .scheme = std::string(schemeName(scheme)),
           .word = chosen.getWord()},
          options.has(Optimization::TunedKeys),
          options.has(Optimization::Flooding)};
}

/// The chosen ring and its neighbours, under each scheme that the circuit's types allow.
void compareNumberRings(ModuleOp module, const fhe::Program &program,
                        const PipelineOptions &options, Explanation &explanation) {
  const FailureOr<NumberGraph> numbers = fhe::readNumbers(module, program);
  if (failed(numbers))
    return;
  const fhe::ParametersAttr attribute = fhe::getParametersAttr(module);
  const Parameters chosen = fhe::toParameters(attribute);
  const std::vector<SchemeKind> schemes = Target().numberSchemes(isApproximate(chosen.scheme));
  std::vector<Ring> rings = Ring::powerOfTwoRings();
  if (suitsDecompositionRing(*numbers) && !options.isCyclotomic)
    llvm::append_range(rings, Ring::decompositionRings());
  if (!llvm::is_contained(rings, chosen.ring))
    rings.push_back(chosen.ring);
  const uint32_t dimension = chosen.ring.dimension();
  for (const Ring &ring : rings)
    for (const SchemeKind scheme : schemes) {
      if (ring.dimension() > 2 * dimension || 2 * ring.dimension() < dimension ||
          (ring.isDecomposition() && !runsOnDecompositionRings(scheme)))
        continue;
      const std::optional<NumberSelection> found =
          searchParameters(*numbers, pinnedTo(ring, scheme, attribute, options));
      explanation.rings.push_back(
          {ring, found ? found->parameters.log2QP() : 0, found ? found->cost : 0, scheme,
           found ? found->parameters.slots() / numbers->lanes : 0,
           found ? fileBytes(module, *numbers, *found, attribute.getBatch()) : 0});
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
    if (isa<NameLoc>(part) && step.place.empty())
      step.place = findNodeName(part);
    return WalkResult::advance();
  });
  return step;
}

void findBootstraps(const fhe::Program &program, llvm::SourceMgr &sources,
                    Explanation &explanation) {
  const std::vector<uint32_t> rounds = countBefore(program.graph, Dataflow::Kind::Bootstrap);
  std::map<std::pair<uint32_t, std::string>, Explanation::BootstrapPlace> places;
  for (NodeId node = 0; node < program.graph.size(); ++node) {
    if (program.graph.kind(node) != Dataflow::Kind::Bootstrap)
      continue;
    const Explanation::PathStep source = describeStep(program.location(node), sources);
    auto &place =
        places.try_emplace({rounds[node], source.place}, rounds[node], source, 0, 0).first->second;
    ++place.values;
    place.limbs = std::max<uint32_t>(place.limbs, program.type(node).getLimbs());
  }
  llvm::append_range(explanation.bootstraps, llvm::make_second_range(places));
}

void explainGates(ModuleOp module, llvm::SourceMgr &sources, Explanation &explanation) {
  const FailureOr<gates::Module> read = gates::Module::read(module);
  if (failed(read))
    return;
  for (const gates::Wire wire : read->program.deepestPath())
    explanation.deepestPath.push_back(describeStep(read->values[wire].getLoc(), sources));
}

} // namespace

void explainSchedule(ModuleOp module, llvm::SourceMgr &sources, const PipelineOptions &options,
                     Explanation &explanation) {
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

  findBootstraps(*program, sources, explanation);
  const fhe::ParametersAttr chosen = fhe::getParametersAttr(module);
  if (fhe::toParameters(chosen).holdsNumbers()) {
    explanation.layers = findLayers(module, *program);
    return compareNumberRings(module, *program, options, explanation);
  }
  const SchemeKind scheme = fhe::toParameters(chosen).scheme;
  for (const Ring &ring : ringsToCompare(Ring(chosen.getRing()))) {
    if (ring.isDecomposition() && (!runsOnDecompositionRings(scheme) || options.isCyclotomic))
      continue;
    const std::optional<Selection> found =
        searchParameters(graph, {}, pinnedTo(ring, scheme, chosen, options));
    explanation.rings.push_back({ring, found ? found->parameters.log2QP() : 0,
                                 found ? found->time() : 0, scheme, ring.slots(),
                                 found ? fileBytes(module, graph, *found, chosen.getBatch()) : 0});
  }
}

void explainOtherFamily(OwningOpRef<ModuleOp> flat, const Manifest &chosen,
                        const PipelineOptions &options, Explanation &explanation) {
  if (circuit::getPortKind(*flat) != circuit::PortKind::Bits || chosen.maxRows != 0 ||
      !whyUnsafe(chosen.schemeName()).empty())
    return;
  PipelineOptions any{
      {.batch = options.batch, .security = options.security, .insecure = options.insecure}};
  any.traffic = options.traffic;
  if (chosen.gates) {
    const auto [target, price] = chooseRing(*flat, any);
    explanation.otherFamily = {std::string(schemeName(any.levelledScheme())),
                               Predictor(target).seconds(std::move(flat), Family::Levelled),
                               price.bytes};
    return;
  }
  const double bytes = Predictor(any).priceGates(circuit::toNetlist(*flat).value(), *flat).bytes;
  explanation.otherFamily = {std::string(schemeName(any.gateScheme())),
                             Predictor(any).seconds(std::move(flat), Family::Gates), bytes};
}

void explainLaunches(ModuleOp module, const Manifest &manifest, Explanation &explanation) {
  const LaunchTimes times = priceLaunches(module);
  explanation.seconds = times.byStep;
  for (const auto &[location, seconds] : times.byPlace)
    if (const auto layer = std::ranges::find(explanation.layers, findNodeName(location),
                                             &Explanation::Layer::name);
        layer != explanation.layers.end())
      layer->seconds += seconds;
  module.walk([&](exec::LaunchOp launch) {
    if (const std::optional<uint64_t> live = launch.getLive()) {
      uint64_t &most = explanation.liveBytes[launch.getStep().getLimbs()];
      most = std::max(most, *live * manifest.parameters.unitBytes());
    }
  });
}

} // namespace ringsmith
