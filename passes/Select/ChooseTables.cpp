#include "dialects/Circuit/LinearMaps.h"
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
    const FailureOr<std::optional<numbers::DeepPaths>> outcome = approximateMain(module, set);
    if (failed(outcome))
      return failure();
    const std::optional<numbers::DeepPaths> &deep = *outcome;
    if (!deep)
      return stage(module, *written, set);
    if (deep->sets.empty())
      return success();

    const uint64_t leastRows = circuit::getMaxRows(module) != 0 ? 1 : batch; // A total is one row.
    const bool isFree = !fhe::readReuse(module).given;
    double best = deep->needStages && isFree ? INFINITY : predict(module);
    const auto keepIfFaster = [&](ModuleOp copy) {
      if (const double time = predict(copy); time < best) {
        best = time;
        takeContents(module, copy);
      }
    };
    const auto tryStages = [&] {
      const ScopedDiagnosticHandler silence(&getContext(), [](Diagnostic &) { return success(); });
      if (OwningOpRef<ModuleOp> copy = written->clone(); succeeded(stageMain(*copy, set)))
        keepIfFaster(*copy);
    };
    const bool triesFirst =
        (deep->favourStages && mayTakeRealParts(module)) || (std::isinf(best) && isFree);
    if (triesFirst)
      tryStages();
    const bool mayLookUp =
        word == 32 && !circuit::hasTensors(*written) && (security <= set.securityBits || insecure);
    for (const numbers::Functions &chosen : deep->sets) {
      // Sampling a table takes time, so stop where the bootstraps alone would lose.
      if (!mayLookUp ||
          static_cast<double>(chosen.size()) * set.launchMicroseconds(leastRows) >= best)
        break;
      if (OwningOpRef<ModuleOp> copy = written->clone(); tabulateMain(*copy, set, chosen))
        keepIfFaster(*copy);
    }
    if (!triesFirst && std::isinf(best))
      tryStages();
    return success();
  }

  /// Takes squarings for its jumps if those are faster. `written` is a copy of the module.
  LogicalResult stage(ModuleOp module, ModuleOp written, const TfheParameters &set) {
    if (failed(stageMain(module, set)))
      return failure();
    const ScopedDiagnosticHandler silence(&getContext(), [](Diagnostic &) { return success(); });
    if (squareJumpsOfMain(written, set) && predict(written) < predict(module))
      takeContents(module, written);
    return success();
  }

  static void takeContents(ModuleOp module, ModuleOp copy) {
    module.getBodyRegion().takeBody(copy.getBodyRegion());
    module->setAttrs(copy->getAttrDictionary());
  }

  /// Stored keys that were made for no stages must keep serving. A sum over rows has the key for
  /// conjugation too, but perhaps with too few limbs.
  static bool mayTakeRealParts(ModuleOp module) {
    const std::optional<Parameters> given = fhe::readReuse(module).given;
    return !given || given->bootstrap ||
           (circuit::getMaxRows(module) == 0 && given->findKey(swapElement(given->ring)));
  }

  double predict(ModuleOp module) { return predictor().estimateNumbers(module.clone()); }
};

} // namespace
} // namespace ringsmith
