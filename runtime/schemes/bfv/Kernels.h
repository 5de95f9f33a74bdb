// The kernel of BFV's product.
#pragma once

#include "runtime/device/Grid.h"
#include "runtime/ring/LimbPrimes.h"

namespace ringsmith {

/// Replaces a0, a1, b0 and b1, one after another in NTT form, by the three coefficients of
/// (a0 + a1 s)(b0 + b1 s) in product form, times a factor. A row for each limb.
struct TensorProduct {
  LimbPrimes primes;
  const ShoupFactor *factors;
  uint32_t nttSize;
  Word *polys;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const Modulus q = primes[limb];
    const size_t stride = size_t{primes.basis.limbs()} * nttSize;
    Word *at = polys + limb * nttSize + i;
    const DoubleWord a0 = mulMod(at[0], factors[limb], q.value);
    const DoubleWord a1 = mulMod(at[stride], factors[limb], q.value);
    const Word b0 = at[2 * stride];
    const Word b1 = at[3 * stride];
    at[0] = montgomeryReduce(a0 * b0, q);
    at[stride] = montgomeryReduce(a0 * b1 + a1 * b0, q);
    at[2 * stride] = montgomeryReduce(a1 * b1, q);
  }
};

} // namespace ringsmith
