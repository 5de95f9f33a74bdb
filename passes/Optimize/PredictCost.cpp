#include "passes/Optimize/PredictCost.h"

#include "dialects/Circuit/ToNetlist.h"
#include "dialects/Exec/ExecOps.h"
#include "passes/Exec/Passes.h"
#include "passes/FHE/Model/Selection.h"
#include "passes/FHE/Passes.h"
#include "passes/FHE/Program.h"
#include "runtime/common/support/Error.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITPREDICTCOST
#include "passes/Optimize/Passes.h.inc"

namespace {

constexpr double kUnfit = std::numeric_limits<double>::infinity();
/// Fitted to programs of 1 to 20 ms on an H100. A launch is up to five kernels.
constexpr double kLaunchLatency = 8;

void addScheduling(OpPassManager &manager) {
  manager.addPass(createCircuitToFHE());
  manager.addPass(createFHERelinearize());
  manager.addPass(createFHEPlaceSwitches());
  manager.addPass(createFHECancelSums());
}

void addLaunching(OpPassManager &manager, const CircuitPredictCostOptions &target) {
  addScheduling(manager);
  manager.addPass(createFHESelectParameters({.batch = target.batch,
                                             .security = target.security,
                                             .ring = target.ring,
                                             .insecure = target.insecure}));
  manager.addPass(createFHECheck({.security = target.security, .insecure = target.insecure}));
  manager.addPass(createFHEToExec());
  manager.addPass(createExecFuse());
  manager.addPass(createExecBatch());
}

} // namespace

void addPredictionDialects(DialectRegistry &registry) {
  OpPassManager manager(ModuleOp::getOperationName());
  addLaunching(manager, {});
  manager.getDependentDialects(registry);
}

double predictLaunchCost(OwningOpRef<ModuleOp> flat, const CircuitPredictCostOptions &target) {
  PassManager lowering(flat->getContext());
  lowering.enableVerifier(false);
  addLaunching(lowering, target);
  if (failed(lowering.run(*flat)))
    return kUnfit;
  const Ring ring = fhe::toParameters(fhe::getParametersAttr(*flat)).ring;
  double launches = 0;
  flat->walk([&](exec::BatchOp) { ++launches; });
  return kLaunchLatency * launches * std::ceil(static_cast<double>(target.batch) / ring.slots());
}

double predictCost(OwningOpRef<ModuleOp> flat, const CircuitPredictCostOptions &target) {
  PassManager schedule(flat->getContext());
  schedule.enableVerifier(false);
  addScheduling(schedule);
  if (failed(schedule.run(*flat)))
    return kUnfit;
  const FailureOr<fhe::Program> program = fhe::Program::read(*flat, fhe::Decided::Forms);
  if (failed(program))
    return kUnfit;
  try {
    const std::vector<uint32_t> levels = switchLevels(program->graph);
    const std::vector<Ring> rings =
        target.ring == 0 ? Ring::bitRings() : std::vector{Ring(target.ring)};
    if (rings.front().isPowerOfTwo())
      return kUnfit;
    SelectionRequest request{bitScheme(target.scheme),
                             program->graph,
                             levels,
                             rings,
                             target.batch,
                             target.security,
                             true};
    std::optional<Selection> selection = selectParameters(request);
    if (!selection && target.insecure && target.ring != 0) {
      request.securityBits = 0;
      selection = selectParameters(request);
    }
    return selection ? selection->cost : kUnfit;
  } catch (const Error &) {
    return kUnfit; // There is no such ring, as fhe-select-parameters will say.
  }
}

double predictLevelledTime(ModuleOp flat, uint32_t depth, const CircuitPredictCostOptions &target,
                           double bound) {
  if (depth >= Parameters::kMaxLimbs) // Each level needs a limb.
    return kUnfit;
  const double cost = predictCost(flat.clone(), target);
  return cost < std::min(bound, kMostLaunchBoundCost)
             ? cost + predictLaunchCost(flat.clone(), target)
             : cost;
}

Rivals findRivals(const CircuitPredictCostOptions &target, uint32_t depth) {
  // At this depth BGV fits a ring, and takes under 1 ms for an AND of a whole batch. So many rows
  // take TFHE 15 ms for each bootstrap.
  constexpr uint32_t kShallow = 64;
  constexpr uint64_t kManyRows = 1024;
  constexpr unsigned kTfheSecurity = 128;
  if (const std::optional<GateSchemeKind> named = findGateScheme(target.scheme))
    return {false, named};
  if (target.scheme != "auto" || target.ring != 0 || target.security != kTfheSecurity ||
      (depth <= kShallow && target.batch >= kManyRows))
    return {true, std::nullopt};
  return {true, GateSchemeKind::Tfhe};
}

namespace {

struct PredictCostPass : impl::CircuitPredictCostBase<PredictCostPass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(circuit::toNetlist(module)))
      return signalPassFailure();
    module->removeAttr(kPredictedCostAttrName);
    if (const double cost = predictCost(module.clone(), {batch, security, ring, insecure});
        std::isfinite(cost))
      module->setAttr(kPredictedCostAttrName,
                      Builder(module).getI64IntegerAttr(std::llround(cost)));
  }
};

} // namespace
} // namespace ringsmith
