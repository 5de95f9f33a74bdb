// The sizes of TFHE's keys and buffers, which the runtime allocates and the compiler predicts.
#pragma once

#include "runtime/common/params/Torus.h"

namespace ringsmith::tfhe {

inline constexpr uint32_t kSeedWords = 8;

/// A key switch works on tiles of this many ciphertexts, digits and words.
inline constexpr uint32_t kSwitchTile = 64;
/// The switch of modulus sums its rounding errors in this many parts.
inline constexpr uint32_t kRoundingParts = 32;
/// Longer lists are bootstrapped in parts of this many: whole waves on the reference card.
inline constexpr uint32_t kMostAtOnce = 4224;

constexpr uint32_t wholeTiles(uint32_t count) {
  return (count + kSwitchTile - 1) / kSwitchTile * kSwitchTile;
}

/// The words of a row of a key-switching key on a device: its mask, its body and padding.
inline uint32_t switchColumns(const TfheParameters &set) {
  return wholeTiles(set.lweDimension + 1);
}

/// The GLWE ciphertexts that encrypt one bit of the short key.
inline uint32_t stepRows(const TfheParameters &set) {
  return (set.rank + 1) * set.bootstrap.levels;
}

/// The doubles of their spectra.
inline uint32_t stepDoubles(const TfheParameters &set) {
  return stepRows(set) * (set.width() + set.degree);
}

/// The words in a file of one fresh GLWE ciphertext, whose mask comes from a seed.
inline uint32_t bodyWords(const TfheParameters &set) { return set.degree * (set.modulusBits / 32); }

} // namespace ringsmith::tfhe
