// How the multi-bit sets of TFHE pack their results. docs/bootstrapping.md derives the noise.
//
// A result's bit is made half a turn, and switched to a coefficient of a GLWE ciphertext under a
// third secret, the packing key. That has TFHE-rs's published shape, gadget and noise.
#pragma once

#include "runtime/common/params/TorusSizes.h"

namespace ringsmith::tfhe::packing {

inline constexpr uint32_t kRank = 4;
inline constexpr uint32_t kDegree = 256; ///< So many bits share a ciphertext.
inline constexpr uint32_t kWidth = kRank * kDegree;
inline constexpr uint32_t kWords = kWidth + kDegree;
inline constexpr Gadget kGadget{4, 3};
inline constexpr TorusNoise kNoise{TorusNoise::Kind::TUniform, 0x1p-21};

/// What a file keeps of each word. Only the mask's rounding is multiplied by the key.
inline constexpr uint32_t kMaskBits = 11;
inline constexpr uint32_t kBodyBits = 8;
inline constexpr uint32_t kMaskBytes = kWidth * kMaskBits / 8;

/// Decryption trusts a phase that is so near to its bit. A result's own noise and flood stay within
/// an eighth of a turn, which leaves the rest for packing.
inline constexpr double kTrusted = 3.0 / 16;
inline constexpr double kRoom = kTrusted - 1.0 / 8;

/// A device packs or unpacks at most so many bits at once.
inline constexpr uint32_t kMostAtOnce = 2 * kDegree;

constexpr uint64_t ciphertexts(uint64_t bits) { return (bits + kDegree - 1) / kDegree; }
/// The last ciphertext has only the coefficients of its bits.
constexpr uint64_t fileBytes(uint64_t bits) { return ciphertexts(bits) * kMaskBytes + bits; }

/// What packing adds to a phase.
double variance(const TfheParameters &set);
/// The 32-bit words of the keys to pack and to unpack, in a file.
uint64_t keyWords(const TfheParameters &set);
/// The device memory of those keys and their scratch.
uint64_t deviceBytes(const TfheParameters &set);
/// The time to pack so many bits on the reference card, the upload of their zeros included.
double microseconds(uint64_t bits);
/// The time of its host's 16 cores to encrypt those zeros, which they do during the gates.
double zerosMicroseconds(uint64_t bits);

} // namespace ringsmith::tfhe::packing
