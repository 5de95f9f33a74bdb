// The operators of the language, on terms. Each fails if its operands have the wrong types.
#pragma once

#include "frontend/circ/Emitter.h"

namespace ringsmith::circ {

Term applyUnary(Emitter &emitter, mlir::Location loc, llvm::StringRef symbol, const Term &operand);
Term applyBinary(Emitter &emitter, mlir::Location loc, llvm::StringRef symbol, const Term &lhs,
                 const Term &rhs);
/// `term as type`.
Term applyCast(Emitter &emitter, mlir::Location loc, const Term &term, mlir::Type type);

} // namespace ringsmith::circ
