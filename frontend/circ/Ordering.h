// The least, the greatest and the order of an array's elements, on terms.
#pragma once

#include "frontend/circ/Emitter.h"

namespace ringsmith::circ {

/// `name` is `min`, `max` or `sort`.
Term orderArray(Emitter &emitter, mlir::Location loc, llvm::StringRef name, const Term &array);

} // namespace ringsmith::circ
