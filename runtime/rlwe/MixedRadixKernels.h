// The kernels of `MixedRadix`. No branch or address depends on a secret.
#pragma once

#include "runtime/device/Grid.h"
#include "runtime/ring/Modular.h"

namespace ringsmith {

/// Garner's algorithm in place, a column for each coefficient. See `MixedRadix`.
struct MixedRadixDigits {
  const Modulus *primes;
  /// For each limb j: its scale, 1 / R[j], then -R[k] / R[j] for each k < j.
  const ShoupFactor *factors;
  uint32_t limbs;
  uint32_t dimension;
  Word *words;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    const ShoupFactor *factor = factors;
    for (size_t j = 0; j < limbs; ++j) {
      const Word q = primes[j].value;
      const Word shifted = mulMod(words[j * dimension + i], *factor++, q) + q / 2;
      Word digit = mulMod(shifted, *factor++, q);
      for (size_t k = 0; k < j; ++k)
        digit = addMod(digit, mulMod(words[k * dimension + i], *factor++, q), q);
      words[j * dimension + i] = digit;
    }
  }
};

/// From `MixedRadixDigits` to two's complement, a column for each coefficient. Its words take the
/// places of its limbs, lowest first.
struct DigitsToWords {
  const Modulus *primes;
  uint32_t limbs;
  uint32_t dimension;
  const Word *digits;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    SignedDoubleWord top =
        0; // The signed word above the `known` ones, so each digit adds one word.
    for (size_t known = 0; known < limbs; ++known) {
      const size_t j = limbs - 1 - known;
      const SignedDoubleWord q = primes[j].value;
      SignedDoubleWord carry = digits[j * dimension + i] - q / 2;
      for (size_t k = 0; k < known; ++k) {
        carry += to[k * dimension + i] * q;
        to[k * dimension + i] = static_cast<Word>(carry);
        carry >>= kWordBits;
      }
      carry += top * q;
      to[known * dimension + i] = static_cast<Word>(carry);
      top = carry >> kWordBits;
    }
  }
};

} // namespace ringsmith
