// Numbers in bit vectors: sums, products, comparisons and choices, on terms.
#pragma once

#include "frontend/circ/Emitter.h"

namespace ringsmith::circ {

/// `symbol` is `+`, `-`, `*`, `/`, `%` or a comparison, and at least one operand is not an int.
Term applyArithmetic(Emitter &emitter, mlir::Location loc, llvm::StringRef symbol, const Term &lhs,
                     const Term &rhs);

/// `condition ? chosen : other`.
Term choose(Emitter &emitter, mlir::Location loc, const Term &condition, const Term &chosen,
            const Term &other);

/// The value of `number` in more bits.
Term extend(Emitter &emitter, mlir::Location loc, const Term &number, int64_t width);

/// Gives both operands of `what` one type. An int takes the other's width and sign; otherwise both
/// or neither must be signed.
std::pair<Term, Term> unify(Emitter &emitter, mlir::Location loc, llvm::StringRef what,
                            const Term &lhs, const Term &rhs);

} // namespace ringsmith::circ
