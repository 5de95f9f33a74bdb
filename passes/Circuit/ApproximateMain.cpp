#include "passes/Circuit/ApproximateMain.h"

#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Published.h"
#include "passes/Circuit/NumberModule.h"
#include "passes/Circuit/Samples.h"
#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/InStages.h"
#include "runtime/common/netlist/RangeCheck.h"

using namespace mlir;
using namespace ringsmith::numbers;

namespace ringsmith {

bool hasSecretFunctions(ModuleOp module) {
  if (auto main = module.lookupSymbol<func::FuncOp>(circuit::kMainName);
      !main || main.getOps<circuit::FunctionOp>().empty())
    return false;
  const FailureOr<FlatNumbers> flat = readFlatNumbers(module);
  if (failed(flat))
    return false;
  const std::vector<bool> isSecret = flat->formula.spreadFrom(flat->secretInputs);
  return llvm::any_of(llvm::enumerate(flat->formula.nodes), [&](const auto &node) {
    return isSecret[node.index()] &&
           (needsPolynomial(node.value()) || isFunction(node.value(), Check));
  });
}

FailureOr<std::optional<DeepPaths>> approximateMain(ModuleOp module, const TfheParameters &set) {
  if (module->hasAttr(circuit::kSamplesAttrName) && hasSecretFunctions(module))
    return std::optional<DeepPaths>();
  module->removeAttr(circuit::kSamplesAttrName);
  std::optional<DeepPaths> deep(std::in_place);
  const auto rewrite = [&](const TracedFormula &written, const std::vector<bool> &secretInputs) {
    if (llvm::is_contained(llvm::map_range(written.nodes, std::mem_fn(&Node::kind)),
                           Kind::Function))
      module->setAttr(circuit::kApproximatedAttrName, UnitAttr::get(module.getContext()));
    std::optional<Approximation> made =
        approximate(written, secretInputs, circuit::getOutputPorts(module), set);
    deep = made ? std::optional(std::move(made->deep)) : std::nullopt;
    return made ? std::move(made->formula) : TracedFormula(written);
  };
  if (failed(rewriteMain(module, rewrite)))
    return failure();
  return deep;
}

/// Gives whether the result has squarings.
static FailureOr<bool> stageWith(ModuleOp module, const TfheParameters &set, Jumps jumps) {
  bool hasSquarings = false;
  const LogicalResult result =
      rewriteMain(module, [&](const TracedFormula &written, const std::vector<bool> &secretInputs) {
        std::vector<Port> outputs = circuit::getOutputPorts(module);
        // Rows of numbers say nothing of an input that is held as digits.
        const SampleRows rows = circuit::hasForms(module) ? SampleRows() : getSamples(module);
        StagedApproximation made =
            approximateInStages(written, secretInputs, outputs, set, rows, jumps);
        hasSquarings = made.hasSquarings;
        const UnitAttr mark = UnitAttr::get(module.getContext());
        module->removeAttr(circuit::kSamplesAttrName);
        module->setAttr(circuit::kApproximatedAttrName, mark);
        if (made.isMeasured)
          module->setAttr(circuit::kMeasuredAttrName, mark);
        if (made.checksRanges) {
          outputs.push_back(makeCheckPort());
          circuit::setPorts(module, circuit::getInputPorts(module), outputs);
        }
        return std::move(made.formula);
      });
  return failed(result) ? FailureOr<bool>(failure()) : hasSquarings;
}

LogicalResult stageMain(ModuleOp module, const TfheParameters &set) {
  return stageWith(module, set, Jumps::Composed);
}

bool squareJumpsOfMain(ModuleOp copy, const TfheParameters &set) {
  if (copy->hasAttr(circuit::kSamplesAttrName)) // Measuring again would take too long.
    return false;
  const FailureOr<FlatNumbers> flat = readFlatNumbers(copy);
  return succeeded(flat) &&
         llvm::any_of(flat->formula.nodes,
                      [](const Node &node) { return isFunction(node, Step); }) &&
         stageWith(copy, set, Jumps::Squared).value_or(false);
}

bool tabulateMain(ModuleOp copy, const TfheParameters &set, const Functions &chosen) {
  bool isPrecise = false;
  copy->setAttr(circuit::kApproximatedAttrName, UnitAttr::get(copy.getContext()));
  const auto rewrite = [&](const TracedFormula &written, const std::vector<bool> &secretInputs) {
    std::optional<TracedFormula> made =
        tabulate(written, secretInputs, circuit::getOutputPorts(copy), set, chosen);
    isPrecise = made.has_value();
    return std::move(made).value_or(written);
  };
  return succeeded(rewriteMain(copy, rewrite)) && isPrecise;
}

} // namespace ringsmith
