#pragma once

#include "runtime/common/netlist/Number.h"

#include "mlir/IR/BuiltinOps.h"

#include <span>

namespace ringsmith::fhe {

/// Runs an unscheduled program of reals on one row, with doubles for its lanes, and returns the
/// wires of its outputs. Unlike `wholeFormula` it suits any number of lanes, but no table or total
/// over rows.
mlir::FailureOr<std::vector<double>> evaluateLanes(mlir::ModuleOp module,
                                                   std::span<const Number> row);

} // namespace ringsmith::fhe
