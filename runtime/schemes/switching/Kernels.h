// The kernels between CKKS and LWE. Polynomials are on a power-of-two ring, and those of a call lie
// one after another.
#pragma once

#include "runtime/schemes/ckks/Kernels.h"
#include "runtime/schemes/tfhe/TorusScale.h"

namespace ringsmith {

/// For each of several slots, the polynomial whose product with any other has that slot's real
/// part, scaled, as its constant coefficient. A row for each limb of each.
struct SlotSelectors {
  uint32_t limbs;
  uint32_t dimension;
  const Word *cosines; ///< For each limb, the scaled cosines of all multiples of pi / dimension.
  const Word *powers;  ///< For each of the slots, its power of 5.
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t i) const {
    const size_t turn = size_t{2} * dimension;
    to[row * dimension + i] = cosines[row % limbs * turn + (i * powers[row / limbs] & (turn - 1))];
  }
};

/// Each item is `terms` plaintexts, and gets the sum of their products with as many ciphertexts,
/// from NTT form to product form. A row for each limb of each item.
struct PlainTimesCiphertexts {
  const Modulus *primes;
  uint32_t limbs;
  uint32_t dimension;
  uint32_t terms;
  const Word *plaintexts;
  const Word *ciphertexts;
  uint32_t ciphertextLimbs; ///< At least `limbs`.
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t i) const {
    const size_t item = row / limbs;
    const size_t limb = row % limbs;
    const Modulus q = primes[limb];
    const size_t stride = size_t{ciphertextLimbs} * dimension;
    DoubleWord first = 0;
    DoubleWord second = 0;
    for (size_t term = 0; term < terms; ++term) {
      const DoubleWord factor = plaintexts[((item * terms + term) * limbs + limb) * dimension + i];
      const Word *pair = ciphertexts + 2 * term * stride + limb * dimension + i;
      first = reduceHigh(first + factor * pair[0], q.value);
      second = reduceHigh(second + factor * pair[stride], q.value);
    }
    to[(2 * item * limbs + limb) * dimension + i] = montgomeryReduce(first, q);
    to[((2 * item + 1) * limbs + limb) * dimension + i] = montgomeryReduce(second, q);
  }
};

/// The top signed digits of c1 of each ciphertext of one limb, as fractions of its prime, highest
/// first. A row for each ciphertext.
struct TopDigits {
  Word prime;
  TorusScale scale;
  uint32_t baseBits;
  uint32_t levels;
  uint32_t dimension;
  const Word *ciphertexts;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t i) const {
    const uint32_t half = 1U << (baseBits - 1);
    const uint32_t dropped = 32 - baseBits * levels;
    uint32_t rest =
        (scale(ciphertexts[(2 * row + 1) * dimension + i]) + (1U << (dropped - 1))) >> dropped;
    for (uint32_t level = levels; level-- > 0; rest >>= baseBits) {
      rest += half;
      to[(row * levels + level) * dimension + i] = subMod(rest & (2 * half - 1), half, prime);
    }
  }
};

/// The constant coefficient of (c0 + b, a), under a secret in X^(dimension / width), as an LWE
/// ciphertext: a row for each, and a column for each of its width + 1 words.
struct ConstantAsLwe {
  TorusScale scale;
  uint32_t dimension;
  uint32_t width;
  const Word *ciphertexts; ///< The ciphertexts of which c0 is taken.
  const Word *switched;    ///< b and a.
  uint32_t *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t i) const {
    const Word *body = switched + 2 * row * dimension;
    const Word *mask = body + dimension;
    uint32_t &word = to[row * (width + 1) + i];
    if (i == width)
      word = scale(ciphertexts[2 * row * dimension]) + scale(body[0]);
    else
      word = i == 0 ? 0 - scale(mask[0]) : scale(mask[dimension - i * (dimension / width)]);
  }
};

/// Slots from a matrix of signed words, ready for the inverse transform: a row for each diagonal,
/// and a column for each slot. Slot j of diagonal b is the entry in row (j - shift) mod `tile` and
/// column `firstColumn` + (j + b) mod `columns`, or 0 past the last row. Both moduli are powers of
/// two.
struct TiledDiagonals {
  const uint32_t *matrix;
  uint32_t rows;
  uint32_t rowWords;
  uint32_t firstColumn;
  uint32_t columns;
  uint32_t tile;
  uint32_t shift;
  double scale;
  uint32_t slots;
  const Word *slotAt; ///< For each position of the transform.
  ComplexDouble *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t diagonal, size_t position) const {
    const size_t slot = slotAt[position];
    const size_t row = (slot - shift) & (tile - 1);
    const size_t column = firstColumn + ((slot + diagonal) & (columns - 1));
    const int32_t entry = row < rows ? static_cast<int32_t>(matrix[row * rowWords + column]) : 0;
    to[diagonal * slots + position] = {scale * entry, 0};
  }
};

/// `AddRoundedReals` on several polynomials that start at 0, a row for each limb of each.
struct RoundReals {
  AddRoundedReals first;

  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t i) const {
    const size_t limbs = first.primes.basis.limbs();
    AddRoundedReals own = first;
    own.from += row / limbs * first.dimension;
    own.to += row / limbs * limbs * first.dimension;
    first.to[row * first.dimension + i] = 0;
    own(row % limbs, i);
  }
};

} // namespace ringsmith
