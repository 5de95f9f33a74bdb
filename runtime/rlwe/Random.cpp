#include "runtime/rlwe/Random.h"

#include "runtime/common/support/Error.h"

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

SecretRandom SecretRandom::fixed(const ChaChaKey &key) {
  SecretRandom random;
  random.seed.front() = key;
  random.isFixed = true;
  return random;
}

SecretRandom::Stream SecretRandom::takeStream() {
  if (!isFixed)
    systemRandom(std::as_writable_bytes(std::span(seed)));
  return {seed.front(), nonces++};
}

SecretVector<Word> SecretRandom::draw(size_t words) {
  SecretVector<Word> drawn(words);
  const Stream stream = takeStream();
  crypto_stream_chacha20(reinterpret_cast<uint8_t *>(drawn.data()), words * sizeof(Word),
                         reinterpret_cast<const uint8_t *>(&stream.nonce),
                         reinterpret_cast<const uint8_t *>(&stream.key));
  return drawn;
}

} // namespace ringsmith
