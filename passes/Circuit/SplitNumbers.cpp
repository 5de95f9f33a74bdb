#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "passes/Circuit/NumberModule.h"
#include "passes/Circuit/Passes.h"
#include "passes/Circuit/ReadNumbers.h"
#include "passes/Circuit/numbers/Errors.h"
#include "passes/Circuit/numbers/Fold.h"
#include "passes/Circuit/numbers/Functions.h"
#include "passes/Circuit/numbers/Lattice.h"
#include "passes/Circuit/numbers/Ranges.h"
#include "passes/Circuit/numbers/Totals.h"
#include "runtime/netlist/Evaluate.h"
#include "runtime/netlist/NumberText.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace ringsmith::circuit;
using namespace ringsmith::numbers;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITSPLITNUMBERS
#include "passes/Circuit/Passes.h.inc"

namespace {

LogicalResult refuseNumbers(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>())
    for (Operation &op : function.getOps())
      if (llvm::any_of(op.getResultTypes(), isNumbers))
        return emitError(op.getLoc(), "this computes on numbers, but a circuit has either bits or "
                                      "numbers, and its ports are bits");
  return success();
}

/// The frontend never gives a range to a product of reals, so one that has it has been through here
/// before, and may belong to a polynomial.
bool isResumed(ModuleOp module) {
  return llvm::any_of(
      module.lookupSymbol<func::FuncOp>(kMainName).getOps<ProductOp>(),
      [](ProductOp op) { return op.getType().isReal() && op.getType().hasRange(); });
}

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

LogicalResult splitNumbers(ModuleOp module) {
  const FailureOr<WrittenFormula> written = readNumbers(module);
  if (failed(written))
    return failure();
  const Sums sums = isResumed(module) ? Sums::KeepApart : Sums::Join;
  return replaceMain(module, written->locations, sums == Sums::KeepApart,
                     [&] { return flatten(*written, getOutputPorts(module), sums); });
}

struct SplitNumbersPass : impl::CircuitSplitNumbersBase<SplitNumbersPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(hasNumbers(module) ? splitNumbers(module) : refuseNumbers(module)))
      signalPassFailure();
  }
};

} // namespace
} // namespace ringsmith
