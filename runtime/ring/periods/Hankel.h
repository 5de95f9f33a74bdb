// The constants of a decomposition ring's transform, split as both back ends multiply by them.
#pragma once

#include "runtime/ring/periods/Periods.h"

#include <span>

namespace ringsmith::periods {

/// A square matrix whose entry (i, j) is entry i + j of this. It has two entries for each row.
using Hankel = std::vector<Word>;

/// A transform's two matrices modulo one prime, as sequences. Each is times 2^32, which
/// Montgomery's reduction takes out. An inverse has a further 2^32, so that it takes product form.
struct Transform {
  Word prime;
  std::vector<Word> longAxis;
  std::vector<Word> shortAxis;
};
/// The forward transform, then the inverse.
std::array<Transform, 2> makeTransforms(const Ring &ring, Word prime);

/// A cyclic matrix, padded to `size` rows. The padding meets only zeros, or gives what is dropped.
Hankel padCyclic(std::span<const Word> sequence, size_t size, size_t first = 0);

/// The matrices of the products of SixBlocks.h, each padded to `size` rows.
std::vector<Hankel> splitLongAxis(const Transform &transform, size_t size);

/// One step of Karatsuba's method on each matrix. With halves x0 and x1 of the operand,
///
///   y0 = first (x0 + x1) + second x0,    y1 = first (x0 + x1) + third x1.
std::vector<Hankel> splitInHalves(std::span<const Hankel> matrices, Word prime);

} // namespace ringsmith::periods
