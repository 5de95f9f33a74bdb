// The operators of the language, on terms. Each fails if its operands have the wrong types.
#pragma once

#include "frontend/circ/Emitter.h"

namespace ringsmith::circ {

Term applyUnary(Emitter &emitter, mlir::Location loc, llvm::StringRef symbol, const Term &operand);
Term applyBinary(Emitter &emitter, mlir::Location loc, llvm::StringRef symbol, const Term &lhs,
                 const Term &rhs);
/// Whether `bit` is 0 or 1 as a number beside the ints `other`, which a bit would not hold.
bool countsAsNumber(const Term &bit, const Term &other);
/// `term as type`.
Term applyCast(Emitter &emitter, mlir::Location loc, const Term &term, mlir::Type type);

} // namespace ringsmith::circ
