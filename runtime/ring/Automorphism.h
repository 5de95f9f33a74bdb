#pragma once

#include "runtime/ring/Modular.h"

namespace ringsmith {

/// X -> X^galois modulo X^dimension + 1 and one prime, in coefficient form.
struct Automorphism {
  uint32_t galois;
  uint32_t dimension;
  Word prime;

  /// Writes the image of the term `value` X^i.
  RINGSMITH_HOST_DEVICE void store(Word *limb, uint32_t i, Word value) const {
    const uint32_t power = i * galois; // It wraps at a multiple of twice the dimension.
    limb[power & (dimension - 1)] = (power & dimension) != 0 ? subMod(0, value, prime) : value;
  }
};

} // namespace ringsmith
