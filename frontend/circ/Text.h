// Quoted text. It is a constant without a type of its own, until it meets a date, an enumeration or
// bits. Anywhere else it is an array of bytes.
#pragma once

#include "frontend/circ/Term.h"

namespace ringsmith::circ {

Term makeText(mlir::MLIRContext *context, llvm::StringRef text);
/// Fails unless `term` is text, and not an array of it. `what` names it in the error.
llvm::StringRef requireText(mlir::Location loc, const Term &term, llvm::StringRef what);

/// The constant of `type` that `text` stands for. Bytes are padded with zeros.
Term readText(mlir::Location loc, const Term &text, mlir::Type type);
/// Text as what it is beside an `other`. Any other term stays as it is.
Term meetText(mlir::Location loc, const Term &term, mlir::Type other);
/// Text as its bytes. Any other term stays as it is.
Term settleText(mlir::Location loc, const Term &term);

/// The day of a date such as "1994-01-31".
Number readDate(mlir::Location loc, llvm::StringRef text);

} // namespace ringsmith::circ
