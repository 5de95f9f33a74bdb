#include "passes/Circuit/ApproximateMain.h"

#include "dialects/Circuit/Published.h"
#include "passes/Circuit/NumberModule.h"

using namespace mlir;
using namespace ringsmith::numbers;

namespace ringsmith {

FailureOr<std::vector<Functions>> approximateMain(ModuleOp module, const TfheParameters &set) {
  std::vector<Functions> deep;
  const auto rewrite = [&](const TracedFormula &written, const std::vector<bool> &secretInputs) {
    if (llvm::is_contained(llvm::map_range(written.nodes, std::mem_fn(&Node::kind)),
                           Kind::Function))
      module->setAttr(circuit::kApproximatedAttrName, UnitAttr::get(module.getContext()));
    Approximation made = approximate(written, secretInputs, circuit::getOutputPorts(module), set);
    deep = std::move(made.deep);
    return std::move(made.formula);
  };
  if (failed(rewriteMain(module, rewrite)))
    return failure();
  return deep;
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
