#include "dialects/Circuit/Ports.h"
#include "passes/Circuit/Passes.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITFLATTEN
#include "passes/Circuit/Passes.h.inc"

namespace {

struct FlattenPass : impl::CircuitFlattenBase<FlattenPass> {
  void runOnOperation() override {
    mlir::OpPassManager passes(mlir::ModuleOp::getOperationName());
    passes.addPass(createCircuitInline());
    passes.addPass(createCircuitUnroll());
    if (circuit::getPortKind(getOperation()) == circuit::PortKind::Numbers) {
      passes.addPass(createCircuitSplitNumbers());
    } else {
      passes.addPass(createCircuitSynthesizeTables());
      passes.addPass(createCircuitSplitWires());
    }
    if (failed(runPipeline(passes, getOperation())))
      return signalPassFailure();
    markAllAnalysesPreserved(); // Each of those has verified its result, and dropped what it
                                // spoilt.
  }
};

} // namespace
} // namespace ringsmith
