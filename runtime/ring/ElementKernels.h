// Element-wise arithmetic on polynomials. No branch or address depends on a secret.
#pragma once

#include "runtime/device/Grid.h"
#include "runtime/ring/LimbPrimes.h"

namespace ringsmith {

/// Adds a polynomial in coefficient form to `total`, a row for each limb, and copies that to `to`.
/// Any of the three may be the same.
struct Accumulate {
  LimbPrimes primes;
  uint32_t unitWords;
  const Word *from;
  Word *total;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const size_t at = limb * unitWords + i;
    const Word sum = addMod(total[at], from[at], primes[limb].value);
    total[at] = sum;
    to[at] = sum;
  }
};

/// Subtracts a polynomial in coefficient form, a row for each limb: `to` becomes from - to.
struct SubtractFrom {
  LimbPrimes primes;
  uint32_t unitWords;
  const Word *from;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const size_t at = limb * unitWords + i;
    to[at] = subMod(from[at], to[at], primes[limb].value);
  }
};

/// The product form of +-lhs * rhs, from NTT form. `rhs` is laid out for all the primes.
struct Multiply {
  LimbPrimes primes;
  uint32_t nttSize;
  bool negate;
  const Word *lhs;
  const Word *rhs;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const Modulus q = primes[limb];
    const Word value = lhs[limb * nttSize + i];
    const Word factor = negate ? q.value - value : value;
    to[limb * nttSize + i] =
        montgomeryReduce(DoubleWord{factor} * rhs[primes.position(limb) * nttSize + i], q);
  }
};

} // namespace ringsmith
