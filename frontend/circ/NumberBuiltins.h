// The functions on numbers that need no declaration, and the totals over rows.
#pragma once

#include "frontend/circ/Emitter.h"

namespace ringsmith::circ {

bool isNumberBuiltin(llvm::StringRef name);
/// Requires the right number of arguments.
Term callNumberBuiltin(Emitter &emitter, mlir::Location loc, llvm::StringRef name,
                       llvm::ArrayRef<Term> arguments);

/// `name(value over rows)`.
Term aggregate(Emitter &emitter, mlir::Location loc, llvm::StringRef name, const Term &value);
/// `len(rows)`.
Term countRows(Emitter &emitter, mlir::Location loc);

} // namespace ringsmith::circ
