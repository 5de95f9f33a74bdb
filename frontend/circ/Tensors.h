// Arrays of any rank as lists of their elements, in C order, and the linear maps on those.
#pragma once

#include "frontend/circ/Emitter.h"
#include "frontend/circ/Windows.h"

namespace ringsmith::circ {

llvm::SmallVector<int64_t> getShape(mlir::Type type);

std::vector<Term> listElements(Emitter &emitter, mlir::Location loc, const Term &array);
/// The reverse. Requires as many elements as the shape has.
Term nestElements(Emitter &emitter, mlir::Location loc, llvm::ArrayRef<Term> elements,
                  llvm::ArrayRef<int64_t> shape);

/// The product of two matrices of numbers, where `lhs` has `inner` columns and `rhs` as many rows.
std::vector<Term> multiplyElements(Emitter &emitter, mlir::Location loc, llvm::ArrayRef<Term> lhs,
                                   llvm::ArrayRef<Term> rhs, int64_t inner);

/// The cross-correlation of one image with `filters` kernels, as a matrix product for each group:
/// its weights times a column for each window. The elements of `image` have one type, without a
/// range. Requires sizes that agree.
std::vector<Term> convolve(Emitter &emitter, mlir::Location loc, llvm::ArrayRef<Term> image,
                           llvm::ArrayRef<Term> weights, const Windows &windows, int64_t filters,
                           int64_t groups);

} // namespace ringsmith::circ
