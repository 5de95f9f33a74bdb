#include "tools/ringsmith/explain/Layers.h"

#include "dialects/FHE/ModuleAttrs.h"
#include "passes/FHE/NumberProgram.h"
#include "passes/Model/levelled/Noise.h"
#include "passes/Model/levelled/NumberAnalysis.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace ringsmith {

std::string findNodeName(Location location) {
  const auto node = location->findInstanceOf<NameLoc>();
  return node ? node.getName().getValue().split(": ").second.str() : "";
}

/// The check of ranges has the places of the nodes that it watches, but gives none of their
/// results.
static std::vector<bool> findServingNodes(const NumberGraph &numbers) {
  const Dataflow &graph = numbers.graph;
  std::vector<bool> serves(graph.size());
  for (const NodeId output :
       ArrayRef(graph.outputs).take_front(graph.results() - (numbers.checksRanges ? 1 : 0)))
    serves[output] = true;
  for (NodeId node = graph.size(); node-- > 0;)
    for (const NodeId operand : graph.operands(node))
      serves[operand] = serves[operand] || serves[node];
  return serves;
}

std::vector<Explanation::Layer> findLayers(ModuleOp module, const fhe::Program &program) {
  using Kind = Dataflow::Kind;
  const Parameters parameters = fhe::toParameters(fhe::getParametersAttr(module));
  const FailureOr<NumberGraph> numbers = fhe::readNumbers(module, program);
  if (failed(numbers) || !isApproximate(parameters.scheme))
    return {};
  const uint64_t rows = fhe::getCheckedAttr(module).getFailureRows();
  NumberAnalysis analysis(*numbers, parameters,
                          tailFor(logTailEvents(*numbers, parameters, rows), kLog2FailureLimit));
  fhe::analyzeNumbers(program, *numbers, parameters, analysis);

  const Dataflow &graph = program.graph;
  const std::vector<bool> serves = findServingNodes(*numbers);
  const auto isRescale = [&](NodeId node) {
    return graph.kind(node) == Kind::ModSwitch &&
           program.type(node).getLimbs() < program.type(graph.operands(node)[0]).getLimbs();
  };
  llvm::MapVector<Location, Explanation::Layer> layers;
  std::vector<uint32_t> levels(graph.size()); // Since the start of its layer.
  std::vector<bool> isShared(graph.size());   // Layers share constants and rotations of an input.
  std::set<NodeId> results(graph.outputs.begin(), graph.outputs.end());
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (!serves[node])
      continue;
    isShared[node] = graph.kind(node) == Kind::Rotate || graph.kind(node) == Kind::Constant ||
                     (graph.operands(node).size() == 1 && isShared[graph.operands(node)[0]]);
    for (const NodeId operand : graph.operands(node))
      if (program.location(operand) == program.location(node))
        levels[node] = std::max(levels[node], levels[operand]);
      else if (!isShared[operand])
        results.insert(operand);
    levels[node] += isRescale(node) ? 1 : 0;
    Explanation::Layer &layer = layers[program.location(node)];
    layer.levels = std::max(layer.levels, levels[node]);
    layer.diagonals += graph.kind(node) == Kind::Constant ? 1 : 0;
    layer.rotations += graph.kind(node) == Kind::Rotate ? 1 : 0;
    layer.bootstraps += graph.kind(node) == Kind::Bootstrap ? 1 : 0;
  }
  for (NodeId node : results) {
    // A form or a level of one value is no further result.
    const auto isVersion = [&](NodeId id) {
      return graph.kind(id) == Kind::ToNtt || graph.kind(id) == Kind::Drop;
    };
    bool isCounted = false;
    for (; isVersion(node) && !isCounted; isCounted = results.contains(node))
      node = graph.operands(node)[0];
    if (!serves[node] || isCounted)
      continue;
    Explanation::Layer &layer = layers[program.location(node)];
    const Estimate &value = analysis[node];
    const Real settled = graph.kind(node) == Kind::RealPart ? numbers->facts[node].tolerance : 0;
    ++layer.ciphertexts;
    layer.bound = std::max(layer.bound, static_cast<double>(value.bound));
    layer.error =
        std::max(layer.error, static_cast<double>(settled + value.noise / toReal(value.factor)));
  }
  std::vector<Explanation::Layer> named;
  for (auto &[location, layer] : layers)
    if (layer.name = findNodeName(location); !layer.name.empty())
      named.push_back(std::move(layer));
  return named;
}

} // namespace ringsmith
