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

/// A multi-bit key has a GGSW ciphertext for each pattern of each group of so many bits.
inline constexpr uint32_t kGroupBits = 4;
inline constexpr uint32_t kPatterns = 1U << kGroupBits;
/// A GPU runs at most so many multi-bit rotations at once, and keeps the bundles of so many steps.
/// With fewer the teams wait for each other, and more overflow the L2 cache.
inline constexpr uint32_t kMostBundled = 132;
inline constexpr uint32_t kRingSteps = 3;
inline constexpr uint32_t kRingBundles = kRingSteps * kMostBundled;

constexpr uint32_t wholeTiles(uint32_t count) {
  return (count + kSwitchTile - 1) / kSwitchTile * kSwitchTile;
}

/// The words of a row of a key-switching key on a device: its mask, its body and padding.
inline uint32_t switchColumns(const TfheParameters &set) {
  return wholeTiles(set.lweDimension + 1);
}

/// The external products of a rotation.
inline uint32_t rotationSteps(const TfheParameters &set) {
  return set.lweDimension / (set.isMultiBit ? kGroupBits : 1);
}

/// The GGSW ciphertexts of a bootstrapping key.
inline uint32_t keyGgsws(const TfheParameters &set) {
  return rotationSteps(set) * (set.isMultiBit ? kPatterns : 1);
}

/// The GLWE ciphertexts of a GGSW ciphertext.
inline uint32_t ggswRows(const TfheParameters &set) {
  return (set.rank + 1) * set.bootstrap.levels;
}

/// The doubles of their spectra.
inline uint32_t ggswDoubles(const TfheParameters &set) {
  return ggswRows(set) * (set.width() + set.degree);
}

/// The words in a file of one fresh GLWE ciphertext, whose mask comes from a seed.
inline uint32_t bodyWords(const TfheParameters &set) { return set.degree * (set.modulusBits / 32); }

} // namespace ringsmith::tfhe
