// Exact numbers as attributes: an i64, an f64, or a string such as "1/3", whichever holds the
// value.
#pragma once

#include "runtime/common/netlist/Number.h"

#include "mlir/IR/BuiltinAttributes.h"

#include <optional>

namespace ringsmith {

mlir::Attribute toAttribute(mlir::MLIRContext *context, const Number &number);
std::optional<Number> readNumber(mlir::Attribute attribute);

/// For attributes that a verifier has passed.
inline Number toNumber(mlir::Attribute attribute) { return readNumber(attribute).value_or(0); }
mlir::ArrayAttr toAttribute(mlir::MLIRContext *context, llvm::ArrayRef<Number> numbers);
std::vector<Number> toNumbers(mlir::ArrayAttr list);

} // namespace ringsmith
