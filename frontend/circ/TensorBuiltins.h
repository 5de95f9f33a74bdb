// `reshape`, `conv2d` and the poolings, whose arguments are those of NumPy and PyTorch, in order.
#pragma once

#include "frontend/circ/Emitter.h"

namespace ringsmith::circ {

bool isTensorBuiltin(llvm::StringRef name);
Term callTensorBuiltin(Emitter &emitter, mlir::Location loc, llvm::StringRef name,
                       llvm::ArrayRef<Term> arguments);

} // namespace ringsmith::circ
