#pragma once

#include "passes/Optimize/Passes.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace ringsmith {

/// `Selection::cost` of a flat circuit's full schedule, or infinity if it fits no ring.
double predictCost(mlir::OwningOpRef<mlir::ModuleOp> flat, const CircuitPredictCostOptions &target);

} // namespace ringsmith
