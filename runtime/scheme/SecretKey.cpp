#include "runtime/scheme/SecretKey.h"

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

} // namespace ringsmith
