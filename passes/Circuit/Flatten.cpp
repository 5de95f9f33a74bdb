#include "dialects/Circuit/ToFormula.h"
#include "passes/Circuit/Passes.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITFLATTEN
#include "passes/Circuit/Passes.h.inc"

namespace {

struct FlattenPass : impl::CircuitFlattenBase<FlattenPass> {
  void runOnOperation() override {
    mlir::OpPassManager unrolling(mlir::ModuleOp::getOperationName());
    unrolling.addPass(createCircuitInline());
    unrolling.addPass(createCircuitUnroll());
    if (failed(runPipeline(unrolling, getOperation())))
      return signalPassFailure();
    mlir::OpPassManager passes(mlir::ModuleOp::getOperationName());
    if (circuit::needsNumbers(getOperation())) {
      passes.addPass(createCircuitSplitNumbers());
    } else {
      passes.addPass(createCircuitSynthesizeTables());
      passes.addPass(createCircuitSplitWires());
    }
    if (failed(runPipeline(passes, getOperation())))
      return signalPassFailure();
    // Each of those has verified its result, and dropped what it spoilt.
    markAllAnalysesPreserved();
  }
};

} // namespace
} // namespace ringsmith
