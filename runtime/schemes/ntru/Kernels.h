// The kernels of NTRU's keys and key switch. No branch or address depends on a secret.
#pragma once

#include "runtime/device/Grid.h"
#include "runtime/ring/LimbPrimes.h"

namespace ringsmith {

/// Writes p(X^g) modulo X^m - 1, for p in coefficient form on an odd ring. The grid is limbs by two
/// units, as `Backend::reduce` takes them.
struct SubstitutePower {
  uint32_t index;
  uint32_t unitWords;
  uint32_t inverse; ///< 1 / g modulo m.
  const Word *from;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const size_t source = i * inverse % index;
    to[2 * limb * unitWords + i] =
        i < index && source < unitWords ? from[limb * unitWords + source] : 0;
  }
};

/// Adds the product of a digit and a polynomial of a key, from NTT form, to a sum in product form.
/// A row for each limb.
struct AddKeyProduct {
  LimbPrimes primes;
  uint32_t keyChain; ///< The chain limbs of the key.
  uint32_t nttSize;
  bool startsSum;
  const Word *digit;
  const Word *key;
  Word *sum;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const Modulus q = primes[limb];
    const size_t at = limb * nttSize + i;
    const size_t keyLimb = primes.basis.position(static_cast<uint32_t>(limb), keyChain);
    const Word product = montgomeryReduce(DoubleWord{digit[at]} * key[keyLimb * nttSize + i], q);
    sum[at] = startsSum ? product : addMod(sum[at], product, q.value);
  }
};

} // namespace ringsmith
