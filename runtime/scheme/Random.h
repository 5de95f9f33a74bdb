// Seeds. A public one is published in files, so it must never be mistaken for a secret one.
#pragma once

#include "runtime/ring/ChaCha20.h"
#include "runtime/support/SecretVector.h"

#include <span>

namespace ringsmith {

/// Expands to the uniform half of one key or ciphertext.
struct PublicSeed {
  static constexpr size_t kWords = sizeof(ChaChaKey) / sizeof(Word);
  ChaChaKey key;

  static PublicSeed fresh();
};

/// The source of secrets and errors: one ChaCha20 key, with a new nonce for each use.
class SecretRandom {
public:
  /// Seeded by the operating system.
  SecretRandom();
  static SecretRandom fixedForTests(const ChaChaKey &key);
  SecretRandom(SecretRandom &&) = default;
  SecretRandom(const SecretRandom &) = delete; // A copy would repeat the stream.

  [[nodiscard]] const ChaChaKey &key() const { return seed.front(); }
  uint64_t takeNonce() { return nonces++; }
  SecretVector<Word> draw(size_t words);

private:
  SecretVector<ChaChaKey> seed;
  uint64_t nonces = 0;
};

/// Fills `bytes` from the operating system.
void systemRandom(std::span<std::byte> bytes);

} // namespace ringsmith
