#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "passes/FHE/Formulas.h"
#include "passes/FHE/Model/LaneProgram.h"
#include "passes/FHE/NumberProgram.h"
#include "passes/FHE/PredictNumbers.h"

#include "mlir/Pass/Pass.h"

#include <bit>

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITCHOOSELAYOUT
#include "passes/FHE/Passes.h.inc"

namespace {

using namespace fhe;

/// A map between two ciphertexts has up to this many diagonals, each a plaintext.
constexpr size_t kMaxLanes = 1024;
/// Even the smallest ring has more slots than this, so some would be idle.
constexpr uint64_t kMaxPackedRows = 1024;

struct ChooseLayoutPass : impl::CircuitChooseLayoutBase<ChooseLayoutPass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!circuit::hasNumbers(module) || circuit::getMaxRows(module) != 0 ||
        module->hasAttr(kLanesAttrName) || batch == 0 || batch > kMaxPackedRows)
      return;
    const FailureOr<circuit::LocatedFormula> source = mainFormula(module);
    if (failed(source))
      return signalPassFailure();
    const std::vector<Port> inputs = circuit::getInputPorts(module);
    size_t widestPort = 1;
    for (const Port &port : inputs)
      widestPort = std::max(widestPort, port.isPublic ? 1 : port.wires());
    if (widestPort == 1)
      return;

    const size_t widest = widestLayer(source->formula, inputs, circuit::getOutputPorts(module));
    std::pair best{predict(1), size_t{1}};
    for (const size_t lanes : std::set{std::bit_ceil(std::min(widestPort, kMaxLanes)),
                                       std::bit_ceil(std::min(widest, kMaxLanes))})
      best = std::min(best, {predict(lanes), lanes});
    if (best.second != 1)
      setLanes(module, best.second);
  }

  static void setLanes(ModuleOp module, size_t lanes) {
    module->setAttr(kLanesAttrName, Builder(module).getI64IntegerAttr(static_cast<int64_t>(lanes)));
  }

  double predict(size_t lanes) {
    OwningOpRef<ModuleOp> copy = getOperation().clone();
    setLanes(*copy, lanes);
    return predictNumbers(std::move(copy), {.batch = batch,
                                            .security = security,
                                            .ring = ring,
                                            .insecure = insecure,
                                            .scheme = scheme,
                                            .word = word});
  }
};

} // namespace
} // namespace ringsmith
