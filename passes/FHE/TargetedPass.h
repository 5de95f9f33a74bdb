#pragma once

#include "passes/Model/Target.h"
#include "runtime/common/support/Error.h"

#include "mlir/Pass/Pass.h"

namespace ringsmith {

/// A generated base of a pass that has the target's options.
template <typename Generated>
class TargetedPass : public Generated {
public:
  using Generated::Generated;

  mlir::LogicalResult initialize(mlir::MLIRContext *context) override {
    given = {.batch = this->batch,
             .security = this->security,
             .insecure = this->insecure,
             .scheme = this->scheme,
             .word = this->word};
    try {
      given.setRing(this->ringChoice);
      given.validate();
    } catch (const Error &error) {
      return mlir::emitError(mlir::UnknownLoc::get(context), error.what());
    }
    return mlir::success();
  }

  [[nodiscard]] const Target &target() const { return given; }

private:
  Target given;
};

} // namespace ringsmith
