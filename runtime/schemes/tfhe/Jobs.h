// The two heavy steps of a bootstrap. Pointers are to the device's memory.
#pragma once

#include <cstdint>

namespace ringsmith::tfhe {

/// Takes from each short ciphertext the product of its digits and a key-switching key.
struct SwitchJob {
  const int8_t *digits; ///< `keyRows` for each ciphertext, with room for whole tiles of those.
  const uint32_t *key;
  uint32_t keyRows;    ///< Whole tiles, as are the columns. The padding is zero.
  uint32_t keyColumns; ///< Words in a row.
  uint32_t *to;
  uint32_t toWords;
  uint32_t count;
};

/// Multiplies each accumulator by X to the power of the sum of angle i times bit i of the key.
struct RotationJob {
  /// `keyBits` + 1 for each accumulator, each below 2N. The last is not read.
  const uint32_t *angles;
  const double *key;
  uint32_t keyBits;
  uint32_t *accumulators; ///< GLWE ciphertexts: k polynomials of mask, then the body.
  uint32_t count;
};

} // namespace ringsmith::tfhe
