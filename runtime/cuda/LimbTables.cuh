#pragma once

#include "runtime/cuda/Kernels.h"

namespace ringsmith::gpu {

/// The prime and the twiddles of one limb of a polynomial.
struct LimbTables {
  LazyModulus modulus;
  const ShoupFactor *forward;
  const ShoupFactor *inverse;

  __device__ LimbTables(const DeviceRing &ring, Basis basis, uint32_t limb) {
    const size_t position = basis.position(limb, ring.allChain);
    modulus = ring.lazyPrimes[position];
    forward = ring.forwardTwiddles + (position << (ring.logSize - 1));
    inverse = ring.inverseTwiddles + (position << (ring.logSize - 1));
  }
};

} // namespace ringsmith::gpu
