// Errors that asking for less precision might mend. Only a caller that can compile the circuit
// again knows by how much, so it completes their messages.
#pragma once

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Diagnostics.h"

namespace ringsmith::circuit {

inline mlir::InFlightDiagnostic emitImprecision(mlir::Location location) {
  mlir::InFlightDiagnostic error = mlir::emitError(location);
  error.getUnderlyingDiagnostic()->getMetadata().emplace_back(
      mlir::UnitAttr::get(location.getContext()));
  return error;
}

inline bool isImprecision(mlir::Diagnostic &diagnostic) {
  return !diagnostic.getMetadata().empty();
}

} // namespace ringsmith::circuit
