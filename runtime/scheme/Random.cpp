#include "runtime/scheme/Random.h"

#include "runtime/support/Error.h"

#include <sodium.h>

namespace ringsmith {

void systemRandom(std::span<std::byte> bytes) {
  if (sodium_init() < 0)
    throw Error(Status::Resource, "cannot initialize libsodium");
  randombytes_buf(bytes.data(), bytes.size());
}

PublicSeed PublicSeed::fresh() {
  PublicSeed seed{};
  systemRandom(std::as_writable_bytes(std::span(seed.key.words)));
  return seed;
}

SecretRandom::SecretRandom() : seed(1) { systemRandom(std::as_writable_bytes(std::span(seed))); }

SecretRandom SecretRandom::fixedForTests(const ChaChaKey &key) {
  SecretRandom random;
  random.seed.front() = key;
  return random;
}

SecretVector<Word> SecretRandom::draw(size_t words) {
  SecretVector<Word> stream(words);
  const uint64_t nonce = takeNonce();
  crypto_stream_chacha20(reinterpret_cast<uint8_t *>(stream.data()), words * sizeof(Word),
                         reinterpret_cast<const uint8_t *>(&nonce),
                         reinterpret_cast<const uint8_t *>(&key()));
  return stream;
}

} // namespace ringsmith
