// Replaces the functions of secrets in a flat module. A circuit of bits is left alone.
#pragma once

#include "passes/Model/numbers/Approximate.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith {

/// Whether @main is a formula that applies a function to a secret real.
bool hasSecretFunctions(mlir::ModuleOp module);

/// By polynomials, but for the tables that the circuit asks for. Gives nothing, and changes
/// nothing, if it takes `stageMain`.
mlir::FailureOr<std::optional<numbers::DeepPaths>> approximateMain(mlir::ModuleOp module,
                                                                   const TfheParameters &set);

/// By `approximateInStages`. Adds the check port if there is a range to check.
mlir::LogicalResult stageMain(mlir::ModuleOp module, const TfheParameters &set);

/// The same with jumps as squarings, in a copy that was taken before. Returns whether any is.
bool squareJumpsOfMain(mlir::ModuleOp copy, const TfheParameters &set);

/// With tables for one of the deep sets too, in a copy that was taken before. Returns whether any
/// are precise enough.
bool tabulateMain(mlir::ModuleOp copy, const TfheParameters &set, const numbers::Functions &chosen);

} // namespace ringsmith
