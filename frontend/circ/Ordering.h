// The least, the greatest and the order of values, on terms.
#pragma once

#include "frontend/circ/Emitter.h"

namespace ringsmith::circ {

/// `name` is `min` or `max`. Arrays of numbers pair as they do for an operator.
Term chooseExtreme(Emitter &emitter, mlir::Location loc, llvm::StringRef name, const Term &lhs,
                   const Term &rhs);
/// `name` is one of those, `argmin`, `argmax` or `sort`.
Term orderArray(Emitter &emitter, mlir::Location loc, llvm::StringRef name, const Term &array);

} // namespace ringsmith::circ
