// The operators on integers, residues and reals, and on arrays of them.
#pragma once

#include "frontend/circ/Emitter.h"

namespace ringsmith::circ {

/// The type, with no range, to which the elements of both operands of `what` widen.
circuit::ScalarType getCommonScalar(mlir::Location loc, llvm::StringRef what, mlir::Type lhs,
                                    mlir::Type rhs);

/// Both operands as they are beside each other: a bit as 0 or 1, text as what it names, and a
/// literal as a decimal beside one.
std::pair<Term, Term> meetNumbers(Emitter &emitter, mlir::Location loc, const Term &lhs,
                                  const Term &rhs);
/// `term` as numbers. Ints and bits become integers.
Term toNumbers(Emitter &emitter, mlir::Location loc, llvm::StringRef name, const Term &term);

/// `lhs + factor * rhs`, for two single numbers, whatever they stand for.
Term addMultiple(Emitter &emitter, mlir::Location loc, mlir::Type type, const Term &lhs,
                 llvm::StringRef factor, const Term &rhs);
/// The same for `-number`.
Term opposite(Emitter &emitter, mlir::Location loc, const Term &number);
Term applyFunction(Emitter &emitter, mlir::Location loc, mlir::Type type,
                   circuit::FunctionKind kind, llvm::ArrayRef<Term> operands);

/// An array pairs with an array of its shape, or with a single number.
Term applyToNumbers(Emitter &emitter, mlir::Location loc, llvm::StringRef symbol, const Term &lhs,
                    const Term &rhs);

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
