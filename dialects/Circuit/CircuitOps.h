#pragma once

#include "dialects/Circuit/CircuitTypes.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#define GET_OP_CLASSES
#include "dialects/Circuit/CircuitOps.h.inc"

namespace ringsmith::circuit {

/// The value of a compile-time integer, if it has been resolved to a constant.
std::optional<int64_t> getConstantIndex(mlir::Value value);

/// Reports an error at `loc` unless `sequence` has `count` items from `offset` on.
mlir::LogicalResult checkBounds(mlir::Location loc, mlir::Type sequence, int64_t offset,
                                int64_t count);

} // namespace ringsmith::circuit
