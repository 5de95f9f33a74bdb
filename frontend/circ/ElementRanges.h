// An input such as `x: real<LOW, HIGH>[3]`, where an end is an array with a value for each element.
#pragma once

#include "frontend/circ/Expressions.h"

namespace ringsmith::circ {

/// The type of each element, or none if the ends are not arrays.
llvm::SmallVector<mlir::Type> lowerElementRanges(ExpressionLowering &expressions, Emitter &emitter,
                                                 const ast::Expr &type);

/// The array whose range holds that of each element.
mlir::Type joinElementRanges(mlir::Location loc, llvm::ArrayRef<mlir::Type> elements);

} // namespace ringsmith::circ
