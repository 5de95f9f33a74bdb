#include "passes/Pipeline.h"

#include "passes/Circuit/Passes.h"
#include "passes/Exec/Passes.h"
#include "passes/FHE/Passes.h"
#include "passes/Gates/Passes.h"
#include "passes/Optimize/Passes.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace ringsmith {

using enum Optimization;

void buildCircuitPipeline(mlir::OpPassManager &manager, const PipelineOptions &options) {
  manager.addPass(createCircuitChooseTables({options.batchRows, options.securityBits, options.ring,
                                             options.insecure, options.scheme, options.wordBits}));
  manager.addPass(createCircuitMeasure());
  if (options.level >= 2)
    manager.addPass(createCircuitBalanceProducts());
  if (options.level >= 2)
    manager.addPass(
        createCircuitOptimize({.batch = options.batchRows,
                               .security = options.securityBits,
                               .ring = options.ring,
                               .insecure = options.insecure,
                               .scheme = options.scheme,
                               .minimizeDepth = options.minimizeDepth,
                               .verifySeconds = options.verify ? options.verifySeconds : 0}));
}

void buildSchedulePipeline(mlir::OpPassManager &manager, const PipelineOptions &options) {
  if (options.has(Packing))
    manager.addPass(
        createCircuitChooseLayout({options.batchRows, options.securityBits, options.ring,
                                   options.insecure, options.scheme, options.wordBits}));
  manager.addPass(createCircuitToGates({.batch = options.batchRows,
                                        .security = options.securityBits,
                                        .ring = options.ring,
                                        .insecure = options.insecure,
                                        .scheme = options.scheme,
                                        .fold = options.has(FoldedGates),
                                        .compare = options.comparesSchemes}));
  manager.addPass(createCircuitToFHE());
  manager.addPass(createFHERelinearize({.eager = !options.has(MinCut)}));
  manager.addPass(createFHEPlaceSwitches(
      {.eager = !options.has(LateSwitches), .shareTransforms = options.has(SharedTransforms)}));
  if (options.has(CancelledSums))
    manager.addPass(createFHECancelSums());
  manager.addPass(createFHESelectParameters({.batch = options.batchRows,
                                             .security = options.securityBits,
                                             .ring = options.ring,
                                             .insecure = options.insecure,
                                             .scheme = options.scheme,
                                             .tuneKeys = options.has(TunedKeys),
                                             .word = options.wordBits,
                                             .flood = options.has(Flooding)}));
}

void buildCheckPipeline(mlir::OpPassManager &manager, const PipelineOptions &options) {
  manager.addPass(createFHECheck({.security = options.securityBits,
                                  .insecure = options.insecure,
                                  .flood = options.has(Flooding)}));
  manager.addPass(createGatesCheck({.security = options.securityBits,
                                    .insecure = options.insecure,
                                    .flood = options.has(Flooding)}));
}

void buildExecPipeline(mlir::OpPassManager &manager, const PipelineOptions &options) {
  manager.addPass(createGatesToExec({.memoryLimit = options.memoryLimit}));
  manager.addPass(createFHEToExec({.mergeSwitches = options.has(MergedSwitches)}));
  manager.addPass(createExecFuse({.fuse = options.has(Fusion)}));
  ExecBatchOptions batching{.memoryLimit = options.memoryLimit};
  if (!options.has(Batching))
    batching.launchBytes = 0;
  manager.addPass(createExecBatch(batching));
  manager.addPass(createExecPlanBuffers({.memoryLimit = options.memoryLimit}));
}

void buildLlvmPipeline(mlir::OpPassManager &manager, const PipelineOptions & /*options*/) {
  manager.addPass(createExecToLLVM());
}

} // namespace ringsmith
