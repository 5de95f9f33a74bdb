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

/// The state from which block `counter` starts, with `stride` from one part to the next.
RINGSMITH_HOST_DEVICE inline void startChaCha(const ChaChaKey &key, uint64_t nonce,
                                              uint64_t counter, uint32_t *x, size_t stride = 1) {
  const uint32_t constants[4] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
  for (size_t i = 0; i < 4; ++i)
    x[i * stride] = constants[i];
  for (size_t i = 0; i < 8; ++i)
    x[(4 + i) * stride] = key.words[i];
  x[12 * stride] = static_cast<uint32_t>(counter);
  x[13 * stride] = static_cast<uint32_t>(counter >> 32);
  x[14 * stride] = static_cast<uint32_t>(nonce);
  x[15 * stride] = static_cast<uint32_t>(nonce >> 32);
}

RINGSMITH_HOST_DEVICE inline void doubleRound(uint32_t *x, size_t stride = 1) {
  for (size_t i = 0; i < 4; ++i)
    quarterRound(x[i * stride], x[(4 + i) * stride], x[(8 + i) * stride], x[(12 + i) * stride]);
  for (size_t i = 0; i < 4; ++i)
    quarterRound(x[i * stride], x[(4 + (i + 1) % 4) * stride], x[(8 + (i + 2) % 4) * stride],
                 x[(12 + (i + 3) % 4) * stride]);
}

/// Writes `kBlocks` blocks of the stream from block `counter` on, each of `kChaChaBlockWords`
/// words. A CPU computes them in the lanes of its vectors.
template <size_t kBlocks = 1>
RINGSMITH_HOST_DEVICE void chaChaBlock(const ChaChaKey &key, uint64_t nonce, uint64_t counter,
                                       Word *to) {
  uint32_t start[kChaChaBlockParts * kBlocks];
  for (size_t block = 0; block < kBlocks; ++block)
    startChaCha(key, nonce, counter + block, start + block, kBlocks);
  uint32_t x[kChaChaBlockParts * kBlocks];
  for (size_t i = 0; i < kChaChaBlockParts * kBlocks; ++i)
    x[i] = start[i];
  for (int round = 0; round < 20; round += 2)
    for (size_t block = 0; block < kBlocks; ++block)
      doubleRound(x + block, kBlocks);
  for (size_t block = 0; block < kBlocks; ++block) {
    uint32_t parts[kChaChaBlockParts];
    for (size_t i = 0; i < kChaChaBlockParts; ++i)
      parts[i] = x[i * kBlocks + block] + start[i * kBlocks + block];
    for (size_t i = 0; i < kChaChaBlockWords; ++i)
      to[block * kChaChaBlockWords + i] = joinParts(parts + i * kWordParts);
  }
}
// NOLINTEND(modernize-avoid-c-arrays)

} // namespace ringsmith
