// Between the dialect's numbers, which are strings, and those of the runtime.
#pragma once

#include "dialects/Circuit/CircuitTypes.h"
#include "runtime/common/netlist/Formula.h"
#include "runtime/common/netlist/Notation.h"

namespace ringsmith::circuit {

/// A type without a range gets the range 0 to 0.
NumberType toNumberType(ScalarType type);
/// Drops the precision.
ScalarType toScalarType(mlir::MLIRContext *context, const NumberType &type,
                        const Notation &notation = {});
Notation toNotation(ScalarType type);
/// That of the numbers in `type`. It is plain for any other type.
NotationKind getNotationKind(mlir::Type type);

/// Integers or reals without a range.
ScalarType getScalarType(mlir::MLIRContext *context, ScalarKind kind);
/// Decimals or dates without a range, or text.
ScalarType getScalarType(mlir::MLIRContext *context, NotationKind kind);
/// `type` with no range on its integers, decimals, dates or reals. Any other stays as it is.
mlir::Type withoutRange(mlir::Type type);

/// The node that `op` mirrors, still without operands, if it is an operation of the flat form.
std::optional<Formula::Node> toNode(mlir::Operation *op);

} // namespace ringsmith::circuit
