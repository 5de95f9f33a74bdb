// Seeds. A public one is published in files, so it must never be mistaken for a secret one.
#pragma once

#include "runtime/common/support/SecretVector.h"
#include "runtime/rlwe/ChaCha20.h"

#include <span>

namespace ringsmith {

/// Expands to the uniform half of one key or ciphertext.
struct PublicSeed {
  static constexpr size_t kWords = sizeof(ChaChaKey) / sizeof(Word);
  ChaChaKey key;

  static PublicSeed fresh();
};

/// A seed, and where its polynomial goes.
struct SeededPoly {
  PublicSeed seed;
  Word *to;
};

/// The source of secrets and errors. Each stream of ChaCha20 has a new key from the operating
/// system, so copies of a process, such as restored snapshots, share none.
class SecretRandom {
public:
  struct Stream {
    const ChaChaKey &key; ///< Valid until the next stream is taken.
    uint64_t nonce;
  };

  SecretRandom() : seed(1) {}
  /// Streams that follow from `key` alone, by their nonces.
  static SecretRandom fixed(const ChaChaKey &key);
  SecretRandom(SecretRandom &&) = default;
  SecretRandom(const SecretRandom &) = delete; // A copy would repeat the stream.

  Stream takeStream();
  SecretVector<Word> draw(size_t words);

private:
  SecretVector<ChaChaKey> seed;
  bool isFixed = false;
  uint64_t nonces = 0;
};

/// Fills `bytes` from the operating system.
void systemRandom(std::span<std::byte> bytes);

} // namespace ringsmith
