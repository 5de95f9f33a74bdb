#pragma once

#include "runtime/common/params/Parameters.h"

namespace ringsmith {

/// The limbs of the public key. Under CKKS every bit of noise costs one of precision, so the key
/// also has the first special prime, by which encryption divides its error away.
inline Basis publicKeyBasis(const Parameters &parameters) {
  const bool divides = isApproximate(parameters.scheme) && !parameters.special.empty();
  return {parameters.ciphertextLimbs(), divides ? 1U : 0U};
}

} // namespace ringsmith
