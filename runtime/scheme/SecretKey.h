#pragma once

#include "runtime/arithmetic/Modular.h"
#include "runtime/support/SecretVector.h"

#include <string>

namespace ringsmith {

/// m signed coefficients modulo X^m - 1. It depends on the ring, and not on the primes.
struct SecretKey {
  SecretVector<Word> coefficients;

  /// 32 hex digits that name the key in every file made with it: BLAKE2b-128 of the coefficients.
  [[nodiscard]] std::string fingerprint() const;
};

} // namespace ringsmith
