// Comparisons, choices, quotients and secret indices on numbers. None of them needs a gap.
#pragma once

#include "frontend/circ/Emitter.h"

namespace ringsmith::circ {

bool isComparison(llvm::StringRef symbol);

/// A bit for each pair, but one for `==` or `!=` of two arrays. Two constants give an int. The
/// operands must have been through `meetNumbers`.
Term compareNumbers(Emitter &emitter, mlir::Location loc, llvm::StringRef symbol, const Term &lhs,
                    const Term &rhs);
/// 1 if `a < b`, else 0, as an integer. Both are single numbers of one kind, or reals that are
/// inputs.
Term isLess(Emitter &emitter, mlir::Location loc, const Term &a, const Term &b);

/// `condition ? chosen : other`, where the branches are numbers, or become such.
Term chooseNumbers(Emitter &emitter, mlir::Location loc, const Term &condition, const Term &chosen,
                   const Term &other);

/// `name` is `div` or `%`.
Term divideExactly(Emitter &emitter, mlir::Location loc, llvm::StringRef name, const Term &lhs,
                   const Term &rhs);

/// `sequence[index]`, for an integer or a vector as the index.
Term pickItem(Emitter &emitter, mlir::Location loc, const Term &sequence, const Term &index);

/// Whether any, or else whether all, of an array of bits are set.
Term joinBits(Emitter &emitter, mlir::Location loc, const Term &bits, bool isAny);
/// Bits stay as they are. An integer is true unless it is 0.
Term toTruths(Emitter &emitter, mlir::Location loc, llvm::StringRef name, const Term &term);

/// `any(lhs == rhs)` as one operation, if one side is an integer and the other a constant array.
std::optional<Term> findInSet(Emitter &emitter, mlir::Location loc, const Term &lhs,
                              const Term &rhs);

} // namespace ringsmith::circ
