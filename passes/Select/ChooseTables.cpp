#include "dialects/Circuit/ToFormula.h"
#include "dialects/FHE/FHEOps.h"
#include "passes/Circuit/ApproximateMain.h"
#include "passes/Circuit/Passes.h"
#include "passes/FHE/Adopt.h"
#include "passes/FHE/Formulas.h"
#include "passes/Select/ChoosingPass.h"
#include "runtime/common/params/Lookup.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITCHOOSETABLES
#include "passes/Select/Passes.h.inc"

namespace {

struct ChooseTablesPass : ChoosingPass<impl::CircuitChooseTablesBase<ChooseTablesPass>> {
  using ChoosingPass::ChoosingPass;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    TfheParameters set = lookup::chooseSet(target().ring, insecure);
    if (const std::optional<Parameters> given = fhe::readReuse(module).given;
        given && given->lookupRing != 0 && !fitsWithTables(module, set)) {
      set.lookupDeviations = lookup::kLeastDeviations;
      module->setAttr(fhe::kLookupDeviationsAttrName,
                      Builder(module).getF64FloatAttr(set.lookupDeviations));
    }
    if (failed(choose(module, set)))
      signalPassFailure();
  }

  bool fitsWithTables(ModuleOp module, const TfheParameters &set) {
    const ScopedDiagnosticHandler silence(&getContext(), [](Diagnostic &) { return success(); });
    OwningOpRef<ModuleOp> copy = module.clone();
    if (failed(choose(*copy, set)) || std::isinf(predict(*copy)))
      return false;
    const FailureOr<circuit::LocatedFormula> chosen = fhe::mainFormula(*copy);
    return succeeded(chosen) && llvm::any_of(chosen->formula.nodes, [](const Formula::Node &node) {
             return node.function == Formula::Function::Lookup;
           });
  }

  LogicalResult choose(ModuleOp module, const TfheParameters &set) {
    OwningOpRef<ModuleOp> written = module.clone();
    const FailureOr<std::vector<numbers::Functions>> deep = approximateMain(module, set);
    if (failed(deep))
      return failure();
    if (deep->empty() || word != 32 || (security > set.securityBits && !insecure))
      return success();

    const uint64_t leastRows = circuit::getMaxRows(module) != 0 ? 1 : batch; // A total is one row.
    double best = predict(module);
    for (const numbers::Functions &chosen : *deep) {
      // Sampling a table takes time, so stop where the bootstraps alone would lose.
      if (static_cast<double>(chosen.size()) * set.launchMicroseconds(leastRows) >= best)
        break;
      OwningOpRef<ModuleOp> copy = written->clone();
      if (!tabulateMain(*copy, set, chosen))
        continue;
      // If neither fits any ring, the refusal of the tables names the closer precision.
      if (const double time = predict(*copy);
          time < best || (std::isinf(best) && target().ring == 0)) {
        best = time;
        module.getBodyRegion().takeBody(copy->getBodyRegion());
        module->setAttrs((*copy)->getAttrDictionary());
      }
    }
    return success();
  }

  double predict(ModuleOp module) { return predictor().estimateNumbers(module.clone()); }
};

} // namespace
} // namespace ringsmith
