// The passes that change a flat circuit of numbers. The work is done in numbers/.
#include "passes/Circuit/ApproximateMain.h"
#include "passes/Circuit/NumberModule.h"
#include "passes/Circuit/Passes.h"
#include "passes/Model/numbers/Balance.h"
#include "runtime/common/params/Lookup.h"

#include "mlir/Pass/Pass.h"

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITAPPROXIMATE
#define GEN_PASS_DEF_CIRCUITBALANCEPRODUCTS
#include "passes/Circuit/Passes.h.inc"

namespace {

struct ApproximatePass : impl::CircuitApproximateBase<ApproximatePass> {
  using Base::Base;

  void runOnOperation() override {
    const TfheParameters &set = lookup::chooseSet(ring, insecure);
    const auto deep = approximateMain(getOperation(), set);
    if (failed(deep) || (!*deep && failed(stageMain(getOperation(), set))))
      signalPassFailure();
  }
};

struct BalanceProductsPass : impl::CircuitBalanceProductsBase<BalanceProductsPass> {
  void runOnOperation() override {
    if (failed(rewriteMain(getOperation(), numbers::balanceProducts)))
      signalPassFailure();
  }
};

} // namespace
} // namespace ringsmith
