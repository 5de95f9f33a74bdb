// The ChaCha20 block function for host and device, with libsodium's 64-bit nonce and counter.
#pragma once

#include "runtime/ring/Modular.h"

#include <cstddef>

namespace ringsmith {

inline constexpr uint32_t kChaChaBlockParts = 16;
inline constexpr uint32_t kChaChaBlockWords = kChaChaBlockParts / kWordParts;

// Device code cannot call the members of std::array.
// NOLINTBEGIN(modernize-avoid-c-arrays)
struct ChaChaKey {
  uint32_t words[8];
};

RINGSMITH_HOST_DEVICE inline uint32_t rotateLeft(uint32_t x, unsigned bits) {
  return x << bits | x >> (32 - bits);
}

RINGSMITH_HOST_DEVICE inline void quarterRound(uint32_t &a, uint32_t &b, uint32_t &c, uint32_t &d) {
  a += b;
  d = rotateLeft(d ^ a, 16);
  c += d;
  b = rotateLeft(b ^ c, 12);
  a += b;
  d = rotateLeft(d ^ a, 8);
  c += d;
  b = rotateLeft(b ^ c, 7);
}

/// Writes block `counter` of the stream to `kChaChaBlockWords` words.
RINGSMITH_HOST_DEVICE inline void chaChaBlock(const ChaChaKey &key, uint64_t nonce,
                                              uint64_t counter, Word *to) {
  uint32_t start[kChaChaBlockParts] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
  for (int i = 0; i < 8; ++i)
    start[4 + i] = key.words[i];
  start[12] = static_cast<uint32_t>(counter);
  start[13] = static_cast<uint32_t>(counter >> 32);
  start[14] = static_cast<uint32_t>(nonce);
  start[15] = static_cast<uint32_t>(nonce >> 32);

  uint32_t x[kChaChaBlockParts];
  for (uint32_t i = 0; i < kChaChaBlockParts; ++i)
    x[i] = start[i];
  for (int round = 0; round < 20; round += 2) {
    for (int i = 0; i < 4; ++i)
      quarterRound(x[i], x[4 + i], x[8 + i], x[12 + i]);
    for (int i = 0; i < 4; ++i)
      quarterRound(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
  }
  for (uint32_t i = 0; i < kChaChaBlockParts; ++i)
    x[i] += start[i];
  for (size_t i = 0; i < kChaChaBlockWords; ++i)
    to[i] = joinParts(x + i * kWordParts);
}
// NOLINTEND(modernize-avoid-c-arrays)

} // namespace ringsmith
