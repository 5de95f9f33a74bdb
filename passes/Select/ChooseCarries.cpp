#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToNetlist.h"
#include "passes/Circuit/Passes.h"
#include "passes/FHE/Netlists.h"
#include "passes/Model/gates/SecretPart.h"
#include "passes/Select/ChoosingPass.h"

#include "mlir/Pass/PassManager.h"
#include "passes/Select/ChooseRing.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITCHOOSECARRIES
#include "passes/Select/Passes.h.inc"

namespace {

/// With fewer rows a card waits for each bootstrap, so depth is what costs.
constexpr uint64_t kLeastRows = 16;
/// The optimizer brings no deeper circuit within a ring's levels.
constexpr uint32_t kHopelessDepth = 2 * Parameters::kMaxLimbs;
/// The optimizer may still take this share off a ring's time.
constexpr double kOptimizedShare = 0.5;
/// A narrower product has too few columns of seven bits.
constexpr int64_t kLeastCountedBits = 12;

/// A flat copy with the words in the style that `mark` names, if any. Null if it has numbers, or
/// cannot be flattened, which the real pass will report.
OwningOpRef<ModuleOp> expand(ModuleOp module, StringRef mark) {
  OwningOpRef<ModuleOp> copy = module.clone();
  if (!mark.empty())
    (*copy)->setAttr(mark, UnitAttr::get(module.getContext()));
  if (failed(runQuietly(*copy,
                        [](OpPassManager &passes) {
                          passes.addPass(createCircuitFlatten());
                          passes.addPass(createCircuitSimplify());
                          passes.addPass(createCircuitRemoveDeadGates());
                        })) ||
      circuit::getPortKind(*copy) == circuit::PortKind::Numbers)
    return nullptr;
  return copy;
}

std::optional<Netlist> netlistOf(const OwningOpRef<ModuleOp> &flat) {
  if (!flat)
    return std::nullopt;
  return circuit::NetlistAnalysis(flat.get());
}

struct ChooseCarriesPass : ChoosingPass<impl::CircuitChooseCarriesBase<ChooseCarriesPass>> {
  using ChoosingPass::ChoosingPass;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!findCandidates(target(), kHopelessDepth).gates)
      return;
    bool mayRipple = false;
    bool mayCount = false;
    module.walk([&](circuit::WordOp op) {
      mayRipple = batch >= kLeastRows;
      mayCount |= op.getKind() == circuit::WordKind::Mul &&
                  circuit::countWires(op.getLhs().getType()) >= kLeastCountedBits;
    });
    if (!mayRipple && !mayCount)
      return;
    if (const StringRef mark = choose(module, mayRipple, mayCount); !mark.empty())
      module->setAttr(mark, UnitAttr::get(&getContext()));
  }

  StringRef choose(ModuleOp module, bool mayRipple, bool mayCount) {
    const std::vector<bool> isPublic = fhe::publicWires(module);
    OwningOpRef<ModuleOp> flat = expand(module, "");
    const std::optional<Netlist> prefix = netlistOf(flat);
    if (!prefix || prefix->inputs != isPublic.size())
      return "";
    const uint32_t depth = gates::andDepth(gates::findSecretPart(*prefix, isPublic).netlist);
    PipelineOptions options{target()};
    options.traffic = {link, minimizeSize};
    const CandidateSchemes candidates =
        findCandidates(options, options.traffic.isScarce() ? UINT32_MAX : depth);
    if (!candidates.gates)
      return "";
    SmallVector<StringRef> marks;
    if (mayRipple)
      marks.push_back(circuit::kRippleAttrName);
    if (mayCount)
      marks.push_back(circuit::kCountersAttrName);

    // All forms have the same bytes under a scheme of gates.
    const Price gates = predictor().priceGates(*prefix, module);
    std::pair<double, StringRef> best{gates.microseconds, ""};
    for (const StringRef mark : marks)
      if (const std::optional<Netlist> other = netlistOf(expand(module, mark)))
        best = std::min(best, {predictor().estimateGates(*other, module), mark});
    if (best.second.empty() || !candidates.levelled || depth >= Parameters::kMaxLimbs)
      return best.second;
    // Those forms are deeper, so they must also beat a ring on the circuit that suits it.
    Price ring = chooseRing(*flat, options).price;
    ring.microseconds *= best.second == circuit::kRippleAttrName ? kOptimizedShare : 1;
    const double byteCost = options.traffic.byteCost();
    return Price{best.first, gates.bytes}.total(byteCost) < ring.total(byteCost) ? best.second : "";
  }
};

} // namespace
} // namespace ringsmith
