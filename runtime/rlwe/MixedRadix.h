#pragma once

#include "runtime/ring/Backend.h"

namespace ringsmith {

/// CRT reconstruction by Garner's algorithm, on a back end.
///
/// With R[j] the product of the chain's primes before q[j], the centred value of a coefficient is
/// the sum of (u[j] - (q[j] - 1) / 2) R[j], for digits u[j] in [0, q[j]).
class MixedRadix {
public:
  /// Every polynomial is first multiplied by the integer that is `scaleModulo(q)` modulo each q.
  MixedRadix(Backend &backend, const Parameters &parameters,
             const std::function<Word(Word)> &scaleModulo);

  /// Replaces the limbs of a polynomial in coefficient form by its digits.
  void toDigits(LimbPrimes primes, Word *poly) const;
  /// From those digits to the centred coefficients in binary. See `DigitsToWords`.
  void toWords(LimbPrimes primes, const Word *digits, Word *to) const;

private:
  Backend &backend;
  uint32_t dimension; ///< With any padding.
  Buffer factors;
};

} // namespace ringsmith
