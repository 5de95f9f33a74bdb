// What a program on numbers in the `fhe` dialect computes, in the clear.
#pragma once

#include "dialects/Circuit/ToFormula.h"

namespace ringsmith::fhe {

/// The formula of a flat circuit that is not yet in that dialect.
mlir::FailureOr<circuit::LocatedFormula> mainFormula(mlir::ModuleOp module);

/// From all the input wires to the outputs. The module is as `circuit-to-fhe` or `fhe-check` leaves
/// it.
mlir::FailureOr<Formula> wholeFormula(mlir::ModuleOp module);

/// From the public input wires to the lanes of each `fhe.clear`, in order.
mlir::FailureOr<Formula> clearFormula(mlir::ModuleOp module);

} // namespace ringsmith::fhe
