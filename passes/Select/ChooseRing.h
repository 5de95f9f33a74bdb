#pragma once

#include "passes/Select/PipelineOptions.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith {

struct RingChoice {
  /// Names a ring and a scheme if they are not the fastest, which the selection finds by itself.
  Target target;
  Price price;
};

/// The levelled scheme and ring on which a flat circuit costs least, its bytes included.
RingChoice chooseRing(mlir::ModuleOp flat, const PipelineOptions &options);

} // namespace ringsmith
