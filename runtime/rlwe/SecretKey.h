#pragma once

#include "runtime/common/params/Ring.h"
#include "runtime/common/support/SecretVector.h"
#include "runtime/ring/Modular.h"
#include "runtime/rlwe/ChaCha20.h"

#include <span>
#include <string>

namespace ringsmith {

/// The signed words of a secret or an error. A padded ring draws m of them, modulo X^m - 1.
inline uint32_t smallWords(const Ring &ring) {
  return ring.isPadded() ? ring.index() : ring.dimension();
}

/// `smallWords` coefficients. It depends on the ring, and not on the primes.
struct SecretKey {
  SecretVector<Word> coefficients;

  /// 32 hex digits that name the key in every file made with it: BLAKE2b-128 of the coefficients.
  [[nodiscard]] std::string fingerprint() const;
  /// Writes a seed that is the same for the same `words`, and that only this key's holder can find.
  void deriveSeed(std::span<const Word> words, ChaChaKey &seed) const;
};

} // namespace ringsmith
