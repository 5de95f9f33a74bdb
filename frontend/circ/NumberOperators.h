// The operators on integers, residues and reals, and on arrays of them.
#pragma once

#include "frontend/circ/Emitter.h"

namespace ringsmith::circ {

/// The type, with no range, to which the elements of both operands of `what` widen.
circuit::ScalarType getCommonScalar(mlir::Location loc, llvm::StringRef what, mlir::Type lhs,
                                    mlir::Type rhs);

/// An array pairs with an array of its shape, or with a single number.
Term applyToNumbers(Emitter &emitter, mlir::Location loc, llvm::StringRef symbol, const Term &lhs,
                    const Term &rhs);

/// `condition ? chosen : other`, where the condition must be an int.
Term chooseNumbers(Emitter &emitter, mlir::Location loc, const Term &condition, const Term &chosen,
                   const Term &other);

/// An array of the same shape with `transform` of each single value, or that of a single value.
Term mapNumbers(Emitter &emitter, mlir::Location loc, const Term &numbers,
                const std::function<Term(const Term &)> &transform);

/// Maps two operands of `name`, which pair as those of an operator do.
Term pairNumbers(Emitter &emitter, mlir::Location loc, llvm::StringRef name, const Term &lhs,
                 const Term &rhs, const std::function<Term(const Term &, const Term &)> &combine);

/// The sum of `addend` at the positions from 0 up to `count` - 1. It must give numbers.
Term addUp(Emitter &emitter, mlir::Location loc, int64_t count,
           const std::function<Term(const Term &)> &addend);

} // namespace ringsmith::circ
