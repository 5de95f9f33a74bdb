// The functions that need no declaration. A declaration of the same name hides one.
#pragma once

#include "frontend/circ/Emitter.h"

namespace ringsmith::circ {

bool isBuiltin(llvm::StringRef name);
Term callBuiltin(Emitter &emitter, mlir::Location loc, llvm::StringRef name,
                 llvm::ArrayRef<Term> arguments);

/// Fails unless the function `name` is given the number of arguments that it takes.
void requireArguments(mlir::Location loc, llvm::StringRef name, size_t due, size_t given);

} // namespace ringsmith::circ
