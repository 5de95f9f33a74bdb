#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Numbers.h"
#include "dialects/Circuit/Published.h"
#include "dialects/Circuit/ToFormula.h"
#include "passes/Circuit/NumberModule.h"
#include "passes/Circuit/Passes.h"
#include "passes/Circuit/ReadNumbers.h"
#include "passes/Model/numbers/Errors.h"
#include "passes/Model/numbers/Fold.h"
#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/Lattice.h"
#include "passes/Model/numbers/Ranges.h"
#include "passes/Model/numbers/Totals.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/NumberText.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace ringsmith::circuit;
using namespace ringsmith::numbers;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITSPLITNUMBERS
#include "passes/Circuit/Passes.h.inc"

namespace {

TracedFormula foldAndCenter(const TracedFormula &formula, Sums sums) {
  TracedFormula folded = fold(formula, sums);
  if (hasGaps(folded))
    folded = fold(centerJumps(folded), sums);
  return folded;
}

/// The claimed values count as outputs here, so that folding keeps them.
void checkClaims(const WrittenFormula &written, Sums sums) {
  TracedFormula claimed = written.formula;
  claimed.outputs.clear();
  for (const WrittenFormula::Claim &claim : written.claims)
    claimed.outputs.push_back(claim.node);
  claimed = foldAndCenter(claimed, sums);
  proveRanges(claimed);
  for (const auto [claim, node] : llvm::zip_equal(written.claims, claimed.outputs)) {
    const Interval &proven = claimed.nodes[node].type.range;
    if (proven.low < claim.type.range.low || proven.high > claim.type.range.high)
      throw FormulaError{claim.origin, "this may not fit " + describe(claim.type) +
                                           ": the range that can be proven is " +
                                           describeBounds(proven)};
  }
}

TracedFormula flatten(const WrittenFormula &written, const std::vector<Port> &outputs, Sums sums) {
  checkTotals(written.formula);
  TracedFormula flat = foldAndCenter(written.formula, sums);
  proveRanges(flat);
  if (!written.claims.empty())
    checkClaims(written, sums);
  if (sums == Sums::Join)
    checkDoublesSuffice(flat, outputs);
  return flat;
}

/// For each node, whether its range rests on a constant of the circuit.
std::vector<bool> findConstantUses(const Formula &formula) {
  std::vector<bool> usesConstant;
  for (const Node &node : formula.nodes) {
    const bool isPlainSum =
        node.kind == Kind::Sum && !node.operands.empty() &&
        llvm::all_of(node.coefficients, [](const Number &each) { return abs(each) == 1; });
    const bool hasOwn =
        node.constant != 0 || (node.kind == Kind::Sum ? !isPlainSum : !node.coefficients.empty());
    usesConstant.push_back(hasOwn || llvm::any_of(node.operands, [&](NodeId operand) {
                             return usesConstant[operand];
                           }));
  }
  return usesConstant;
}

/// A declared range may be shown, and so may a proven one that rests on no constant.
void notePublished(ModuleOp module, ArrayAttr declared, const Formula &written) {
  const std::vector<bool> usesConstant = findConstantUses(written);
  ArrayRef<NodeId> rest = written.outputs;
  SmallVector<Type> types;
  for (const auto [before, port] :
       llvm::zip(declared.getAsRange<PortAttr>(), getOutputPorts(module))) {
    auto type = cast<ScalarType>(getLeafType(before.getType()));
    if (!type.hasRange() && llvm::none_of(rest.take_front(port.wires()),
                                          [&](NodeId node) { return usesConstant[node]; }))
      type = toScalarType(module.getContext(), port.number.value());
    types.push_back(type);
    rest = rest.drop_front(port.wires());
  }
  module->setAttr(kPublishedAttrName, Builder(module).getTypeArrayAttr(types));
}

LogicalResult splitNumbers(ModuleOp module) {
  const FailureOr<WrittenFormula> written = readNumbers(module);
  if (failed(written))
    return failure();
  const Sums sums = module->hasAttr(kFlatAttrName) ? Sums::KeepApart : Sums::Join;
  const auto declared = module->getAttrOfType<ArrayAttr>(kOutputsAttrName);
  if (failed(replaceMain(module, written->locations, sums == Sums::KeepApart,
                         [&] { return flatten(*written, getOutputPorts(module), sums); })))
    return failure();
  if (declared && !module->hasAttr(kPublishedAttrName))
    notePublished(module, declared, written->formula);
  module->setAttr(kFlatAttrName, UnitAttr::get(module.getContext()));
  return success();
}

struct SplitNumbersPass : impl::CircuitSplitNumbersBase<SplitNumbersPass> {
  void runOnOperation() override {
    if (llvm::any_of(getOperation().getOps<func::FuncOp>(), hasNumberValues) &&
        failed(splitNumbers(getOperation())))
      signalPassFailure();
  }
};

} // namespace
} // namespace ringsmith
