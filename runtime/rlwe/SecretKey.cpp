#include "runtime/rlwe/SecretKey.h"

#include <array>
#include <sodium.h>

namespace ringsmith {

std::string SecretKey::fingerprint() const {
  std::array<uint8_t, 16> hash{};
  crypto_generichash(hash.data(), hash.size(),
                     reinterpret_cast<const uint8_t *>(coefficients.data()),
                     coefficients.size() * sizeof(Word), nullptr, 0);
  std::array<char, 2 * hash.size() + 1> hex{};
  return sodium_bin2hex(hex.data(), hex.size(), hash.data(), hash.size());
}

void SecretKey::deriveSeed(std::span<const Word> words, ChaChaKey &seed) const {
  // BLAKE2b takes the length of its result as a parameter, so this is unrelated to the fingerprint.
  crypto_generichash_state state;
  crypto_generichash_init(&state, nullptr, 0, sizeof(seed));
  for (const std::span<const Word> part : {std::span<const Word>(coefficients), words})
    crypto_generichash_update(&state, reinterpret_cast<const uint8_t *>(part.data()),
                              part.size_bytes());
  crypto_generichash_final(&state, reinterpret_cast<uint8_t *>(&seed), sizeof(seed));
  sodium_memzero(&state, sizeof(state));
}

} // namespace ringsmith
