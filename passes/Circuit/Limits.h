#pragma once

#include "dialects/Circuit/CircuitTypes.h"

#include "mlir/IR/Diagnostics.h"

namespace ringsmith {

/// Reports that `step`, such as "unrolling this loop", would make the circuit too large.
inline mlir::LogicalResult refuseGrowth(mlir::Location loc, llvm::StringRef step) {
  return mlir::emitError(loc) << step << " takes the circuit past the limit of "
                              << circuit::kMaxOperations << " operations";
}

} // namespace ringsmith
