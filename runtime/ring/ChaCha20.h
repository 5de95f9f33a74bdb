// The ChaCha20 block function for host and device, with libsodium's 64-bit nonce and counter.
#pragma once

#include "runtime/arithmetic/Modular.h"

namespace ringsmith {

inline constexpr uint32_t kChaChaBlockWords = 16;

// Device code cannot call the members of std::array.
// NOLINTBEGIN(modernize-avoid-c-arrays)
struct ChaChaKey {
  Word words[8];
};

RINGSMITH_HOST_DEVICE inline Word rotateLeft(Word x, unsigned bits) {
  return x << bits | x >> (32 - bits);
}

RINGSMITH_HOST_DEVICE inline void quarterRound(Word &a, Word &b, Word &c, Word &d) {
  a += b;
  d = rotateLeft(d ^ a, 16);
  c += d;
  b = rotateLeft(b ^ c, 12);
  a += b;
  d = rotateLeft(d ^ a, 8);
  c += d;
  b = rotateLeft(b ^ c, 7);
}

/// Writes block `counter` of the stream to `to[0..16)`.
RINGSMITH_HOST_DEVICE inline void chaChaBlock(const ChaChaKey &key, uint64_t nonce,
                                              uint64_t counter, Word *to) {
  Word start[kChaChaBlockWords] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
  for (int i = 0; i < 8; ++i)
    start[4 + i] = key.words[i];
  start[12] = static_cast<Word>(counter);
  start[13] = static_cast<Word>(counter >> 32);
  start[14] = static_cast<Word>(nonce);
  start[15] = static_cast<Word>(nonce >> 32);

  Word x[kChaChaBlockWords];
  for (uint32_t i = 0; i < kChaChaBlockWords; ++i)
    x[i] = start[i];
  for (int round = 0; round < 20; round += 2) {
    for (int i = 0; i < 4; ++i)
      quarterRound(x[i], x[4 + i], x[8 + i], x[12 + i]);
    for (int i = 0; i < 4; ++i)
      quarterRound(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
  }
  for (uint32_t i = 0; i < kChaChaBlockWords; ++i)
    to[i] = x[i] + start[i];
}
// NOLINTEND(modernize-avoid-c-arrays)

} // namespace ringsmith
