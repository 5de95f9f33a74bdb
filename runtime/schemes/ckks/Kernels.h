// The kernels with which CKKS encodes and decodes. No branch or address depends on a secret.
#pragma once

#include "runtime/ring/LimbPrimes.h"
#include "runtime/rlwe/slots/TransformKernels.h"

#include <cmath>

namespace ringsmith {

/// Rounds folded coefficients below 2^63 in size, and adds a multiple of them to a polynomial, a
/// row for each limb.
struct AddRoundedReals {
  static constexpr unsigned kLog2FactorScale = 64 + kWordBits;
  LimbPrimes primes;
  uint32_t dimension;
  const double *from;
  const Word *factors; ///< For each limb, times 2^kLog2FactorScale.
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const Modulus q = primes[limb];
    const auto rounded = static_cast<uint64_t>(llrint(from[foldedPosition(i, dimension)]));
    const uint64_t negative = 0 - (rounded >> 63);
    const uint64_t size = (rounded ^ negative) - negative;
    Word reduced = 0; // The size over 2^64.
    for (unsigned shift = 0; shift < 64; shift += kWordBits)
      reduced = montgomeryReduce(DoubleWord{reduced} + static_cast<Word>(size >> shift), q);
    const Word term = montgomeryReduce(DoubleWord{reduced} * factors[limb], q);
    const auto mask = static_cast<Word>(negative);
    Word &word = to[limb * dimension + i];
    word = subMod(addMod(word, term & ~mask, q.value), term & mask, q.value);
  }
};

/// From `MixedRadixDigits` to folded coefficients, times `scale`, a column for each.
struct DigitsToReals {
  const Modulus *primes;
  uint32_t limbs;
  uint32_t dimension;
  double scale;
  const Word *digits;
  double *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    double value = 0;
    for (size_t j = limbs; j-- > 0;) {
      const Word q = primes[j].value;
      value =
          value * static_cast<double>(q) +
          scale * static_cast<double>(static_cast<SignedWord>(digits[j * dimension + i] - q / 2));
    }
    to[foldedPosition(i, dimension)] = value;
  }
};

} // namespace ringsmith
