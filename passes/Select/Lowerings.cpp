#include "passes/Select/Lowerings.h"

#include "passes/Exec/Passes.h"
#include "passes/FHE/Passes.h"
#include "passes/Gates/Passes.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace ringsmith {

void addPlacement(mlir::OpPassManager &passes, const PipelineOptions &options, bool isTrial) {
  using enum Optimization;
  passes.addPass(createCircuitToFHE({.checkPacking = !isTrial}));
  passes.addPass(createFHERelinearize({.eager = !options.has(MinCut)}));
  passes.addPass(createFHEPlaceSwitches(
      {.eager = !options.has(LateSwitches), .shareTransforms = options.has(SharedTransforms)}));
  if (options.has(CancelledSums))
    passes.addPass(createFHECancelSums());
}

void addScheduling(mlir::OpPassManager &passes, Family family, const PipelineOptions &options) {
  if (family == Family::Gates) {
    auto mapping = optionsFor<CircuitToGatesOptions>(options);
    mapping.fold = options.has(Optimization::FoldedGates);
    return passes.addPass(createCircuitToGates(mapping));
  }
  addPlacement(passes, options, /*isTrial=*/false);
  auto selection = optionsFor<FHESelectParametersOptions>(options);
  selection.tuneKeys = options.has(Optimization::TunedKeys);
  selection.flood = options.has(Optimization::Flooding);
  auto placement = optionsFor<FHEPlaceBootstrapsOptions>(options);
  placement.tuneKeys = selection.tuneKeys;
  placement.flood = selection.flood;
  passes.addPass(createFHEPlaceBootstraps(placement));
  passes.addPass(createFHESelectParameters(selection));
}

void addCheck(mlir::OpPassManager &passes, Family family, const PipelineOptions &options) {
  const bool flood = options.has(Optimization::Flooding);
  passes.addPass(
      family == Family::Gates
          ? createGatesCheck(
                {.security = options.security, .insecure = options.insecure, .flood = flood})
          : createFHECheck(
                {.security = options.security, .insecure = options.insecure, .flood = flood}));
}

void addPlanning(mlir::OpPassManager &passes, Family family, const PipelineOptions &options) {
  using enum Optimization;
  if (family == Family::Gates)
    return passes.addPass(createGatesToExec({.memoryLimit = options.memoryLimit}));
  passes.addPass(createFHEToExec({.mergeSwitches = options.has(MergedSwitches)}));
  ExecRematerializeOptions repeating;
  if (options.memoryLimit != 0)
    repeating.leastSaving = std::min(repeating.leastSaving, options.memoryLimit / 16);
  if (options.has(Rematerialization))
    passes.addPass(createExecRematerialize(repeating));
  passes.addPass(createExecFuse({.fuse = options.has(Fusion)}));
  ExecBatchOptions batching{.memoryLimit = options.memoryLimit};
  if (!options.has(Batching))
    batching.launchBytes = 0;
  passes.addPass(createExecBatch(batching));
  passes.addPass(createExecPlanBuffers({.memoryLimit = options.memoryLimit}));
}

void addLoweringDialects(mlir::DialectRegistry &registry) {
  mlir::OpPassManager passes;
  for (const Family family : {Family::Levelled, Family::Gates}) {
    addScheduling(passes, family, {});
    addPlanning(passes, family, {});
  }
  passes.getDependentDialects(registry);
}

} // namespace ringsmith
