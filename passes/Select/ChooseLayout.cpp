#include "dialects/FHE/ModuleAttrs.h"
#include "passes/Select/ChoosingPass.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITCHOOSELAYOUT
#include "passes/Select/Passes.h.inc"

namespace {

struct ChooseLayoutPass : ChoosingPass<impl::CircuitChooseLayoutBase<ChooseLayoutPass>> {
  using ChoosingPass::ChoosingPass;

  void runOnOperation() override {
    const ModuleOp module = getOperation();
    const FailureOr<std::set<size_t>> layouts = predictor().findLayouts(module, savesMemory);
    if (failed(layouts))
      return signalPassFailure();
    const size_t lanes = layouts->size() > 1
                             ? Predictor(target(), byteCost).cheapest(module, *layouts).lanes
                             : *layouts->begin();
    if (lanes != 1)
      fhe::setCount(module, fhe::kLanesAttrName, static_cast<int64_t>(lanes));
    markAllAnalysesPreserved();
  }
};

} // namespace
} // namespace ringsmith
