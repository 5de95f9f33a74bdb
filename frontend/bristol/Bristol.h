// Bristol Fashion, and the old Bristol format.
#pragma once

#include "frontend/Source.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace ringsmith {

/// Reads either format into the flat form, gate for gate. Throws ReadFailure.
mlir::OwningOpRef<mlir::ModuleOp> readBristol(const Source &source);

} // namespace ringsmith
