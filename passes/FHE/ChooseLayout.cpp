#include "dialects/Circuit/ToFormula.h"
#include "dialects/FHE/FHEOps.h"
#include "passes/FHE/PredictNumbers.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITCHOOSELAYOUT
#include "passes/FHE/Passes.h.inc"

namespace {

using namespace fhe;

struct ChooseLayoutPass : impl::CircuitChooseLayoutBase<ChooseLayoutPass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!circuit::hasNumbers(module))
      return;
    const FailureOr<std::set<size_t>> layouts = findLayouts(module, batch);
    if (failed(layouts))
      return signalPassFailure();
    if (layouts->size() == 1)
      return;
    const Prediction best =
        predictFastest(module, *layouts, {batch, security, ring, insecure, scheme, word});
    if (best.lanes != 1)
      setLanes(module, best.lanes);
  }
};

} // namespace
} // namespace ringsmith
