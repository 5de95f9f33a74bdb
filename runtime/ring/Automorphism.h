#pragma once

#include "runtime/ring/Modular.h"

namespace ringsmith {

/// An automorphism in coefficient form, modulo one prime. On a power-of-two ring it is
/// X -> X^galois. On a decomposition ring it shifts the array along both axes, so that coefficient
/// 0 goes to position `galois`.
struct Automorphism {
  uint32_t galois;
  uint32_t dimension;
  Word prime;
  uint32_t rowLength = 0; ///< The row length of a decomposition ring; otherwise 0.

  /// Where coefficient i goes. The top bit says that it changes its sign.
  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t image(uint32_t i) const {
    if (rowLength != 0)
      return (i + galois) % rowLength +
             (i / rowLength + galois / rowLength) * rowLength % dimension;
    const uint32_t power = i * galois; // It wraps at a multiple of twice the dimension.
    return (power & (dimension - 1)) | ((power & dimension) != 0 ? kNegated : 0);
  }

  [[nodiscard]] RINGSMITH_HOST_DEVICE Word withSign(uint32_t image, Word value) const {
    return (image & kNegated) != 0 ? subMod(0, value, prime) : value;
  }

  /// Writes the image of coefficient i.
  RINGSMITH_HOST_DEVICE void store(Word *limb, uint32_t i, Word value) const {
    const uint32_t at = image(i);
    limb[at & ~kNegated] = withSign(at, value);
  }

  static constexpr uint32_t kNegated = 1U << 31;
};

} // namespace ringsmith
