#pragma once

#include "passes/FHE/TargetedPass.h"
#include "passes/Select/Lowerings.h"
#include "passes/Select/Passes.h"
#include "passes/Select/Predictor.h"

#include "mlir/Pass/Pass.h"

namespace ringsmith {

/// The base of a pass that asks the predictor.
template <typename Generated>
struct ChoosingPass : TargetedPass<Generated> {
  using TargetedPass<Generated>::TargetedPass;

  void getDependentDialects(mlir::DialectRegistry &registry) const override {
    addLoweringDialects(registry);
  }

  [[nodiscard]] Predictor predictor() const { return Predictor(this->target()); }
};

} // namespace ringsmith
