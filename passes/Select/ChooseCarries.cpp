#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToNetlist.h"
#include "passes/Circuit/Passes.h"
#include "passes/FHE/Netlists.h"
#include "passes/Model/gates/SecretPart.h"
#include "passes/Select/ChoosingPass.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITCHOOSECARRIES
#include "passes/Select/Passes.h.inc"

namespace {

/// With fewer rows a card waits for each bootstrap, so depth is what costs.
constexpr uint64_t kLeastRows = 16;
/// The optimizer brings no deeper circuit within a ring's levels.
constexpr uint32_t kHopelessDepth = 2 * Parameters::kMaxLimbs;

/// Nothing if it has numbers, or cannot be flattened, which the real pass will report.
std::optional<Netlist> expand(ModuleOp module, bool ripples) {
  OwningOpRef<ModuleOp> copy = module.clone();
  if (ripples)
    (*copy)->setAttr(circuit::kRippleAttrName, UnitAttr::get(module.getContext()));
  if (failed(runQuietly(*copy,
                        [](OpPassManager &passes) {
                          passes.addPass(createCircuitFlatten());
                          passes.addPass(createCircuitSimplify());
                          passes.addPass(createCircuitRemoveDeadGates());
                        })) ||
      circuit::getPortKind(*copy) == circuit::PortKind::Numbers)
    return std::nullopt;
  return circuit::NetlistAnalysis(*copy);
}

struct ChooseCarriesPass : ChoosingPass<impl::CircuitChooseCarriesBase<ChooseCarriesPass>> {
  using ChoosingPass::ChoosingPass;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (batch >= kLeastRows && findCandidates(target(), kHopelessDepth).gates &&
        module.walk([](circuit::WordOp) { return WalkResult::interrupt(); }).wasInterrupted() &&
        prefersRipple(module))
      module->setAttr(circuit::kRippleAttrName, UnitAttr::get(&getContext()));
  }

  bool prefersRipple(ModuleOp module) {
    const std::vector<bool> isPublic = fhe::publicWires(module);
    const std::optional<Netlist> prefix = expand(module, false);
    if (!prefix || prefix->inputs != isPublic.size())
      return false;
    const uint32_t depth = gates::andDepth(gates::findSecretPart(*prefix, isPublic).netlist);
    if (findCandidates(target(), depth).levelled && depth < kHopelessDepth)
      return false;
    const std::optional<Netlist> ripple = expand(module, true);
    return ripple &&
           predictor().estimateGates(*ripple, module) < predictor().estimateGates(*prefix, module);
  }
};

} // namespace
} // namespace ringsmith
