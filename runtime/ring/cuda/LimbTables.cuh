#pragma once

#include "runtime/ring/cuda/Kernels.h"

namespace ringsmith::gpu {

/// The block of `makeTwiddles` that is part `index` of a transform split into 2^`logParts` parts.
template <Transform Kind>
__device__ __forceinline__ uint32_t blockOfPart(uint32_t index, uint32_t logParts) {
  return Kind == Transform::Negacyclic ? index + (1U << logParts) : index;
}

/// Compact or not, it starts with the `kLowTwiddles` first entries of `makeTwiddles`.
struct TwiddleTable {
  const ShoupFactor *entries;
  Modulus prime;
  bool isCompact;
};

/// The prime and the twiddles of one limb of a polynomial.
struct LimbTables {
  LazyModulus modulus;
  TwiddleTable forward;
  TwiddleTable inverse;

  __device__ LimbTables(const DeviceRing &ring, Basis basis, uint32_t limb) {
    const uint32_t position = basis.position(limb, ring.allChain);
    modulus = ring.lazyPrimes[position];
    const uint32_t offset = position * ring.twiddleEntries;
    forward = {ring.forwardTwiddles + offset, modulus.prime, ring.hasCompactTwiddles};
    inverse = {ring.inverseTwiddles + offset, modulus.prime, ring.hasCompactTwiddles};
  }
};

} // namespace ringsmith::gpu
