#pragma once

#include "passes/FHE/Passes.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace ringsmith::fhe {

/// Schedules a flat arithmetic circuit without functions of secrets, and gives its `predictedTime`.
/// That is infinite if it fits no ring. Nothing is reported, as later passes say why.
double predictNumbers(mlir::OwningOpRef<mlir::ModuleOp> module,
                      const FHESelectParametersOptions &options);

} // namespace ringsmith::fhe
