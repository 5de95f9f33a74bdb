// Replaces the functions of secrets in a flat module. A circuit of bits is left alone.
#pragma once

#include "passes/Model/numbers/Approximate.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith {

/// By polynomials, but for the tables that the circuit asks for. Returns `Approximation::deep`.
mlir::FailureOr<std::vector<numbers::Functions>> approximateMain(mlir::ModuleOp module,
                                                                 const TfheParameters &set);

/// With tables for one of those sets too, in a copy that was taken before. Returns whether any are
/// precise enough.
bool tabulateMain(mlir::ModuleOp copy, const TfheParameters &set, const numbers::Functions &chosen);

} // namespace ringsmith
