#pragma once

#include "runtime/common/params/Parameters.h"
#include "runtime/ring/Modular.h"

namespace ringsmith {

/// The primes of a polynomial's limbs.
struct LimbPrimes {
  const Modulus *all; ///< Every prime of Q, then every prime of P.
  uint32_t allChain;
  Basis basis;

  [[nodiscard]] RINGSMITH_HOST_DEVICE size_t position(size_t limb) const {
    return basis.position(static_cast<uint32_t>(limb), allChain);
  }
  RINGSMITH_HOST_DEVICE Modulus operator[](size_t limb) const { return all[position(limb)]; }
};

} // namespace ringsmith
