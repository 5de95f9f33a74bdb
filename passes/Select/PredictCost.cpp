#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToNetlist.h"
#include "dialects/FHE/ModuleAttrs.h"
#include "passes/FHE/Formulas.h"
#include "passes/Select/ChoosingPass.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITPREDICTCOST
#include "passes/Select/Passes.h.inc"

namespace {

struct PredictCostPass : ChoosingPass<impl::CircuitPredictCostBase<PredictCostPass>> {
  using ChoosingPass::ChoosingPass;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    const bool hasBits = circuit::getPortKind(module) == circuit::PortKind::Bits;
    if (hasBits ? failed(getAnalysis<circuit::NetlistAnalysis>())
                : failed(fhe::mainFormula(module)))
      return signalPassFailure();
    module->removeAttr(fhe::kPredictedCostAttrName);
    const double cost =
        hasBits && findGateScheme(scheme)
            ? predictor().estimateGates(*getAnalysis<circuit::NetlistAnalysis>(), module)
            : predictor().estimate(module.clone());
    if (std::isfinite(cost))
      fhe::setCount(module, fhe::kPredictedCostAttrName, std::llround(cost));
    markAllAnalysesPreserved();
  }
};

} // namespace
} // namespace ringsmith
