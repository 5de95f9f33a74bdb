// The secret and the public key, which the host makes and checks with GMP.
#pragma once

#include "runtime/common/params/GentryHalevi.h"
#include "runtime/rlwe/Random.h"

#include <gmpxx.h>

namespace ringsmith::gentry_halevi {

/// The ideal of a secret polynomial v: d is its odd norm, and v(r) and r^n + 1 are 0 modulo d.
struct PublicKey {
  mpz_class d;
  mpz_class r;
};

struct KeyPair : PublicKey {
  mpz_class w; ///< An odd coefficient of d / v. A ciphertext c is the parity of c w, centred.

  /// w / 2 modulo d. The *phase* of c is c times this over d, modulo 1: half of bit plus noise.
  [[nodiscard]] mpz_class halfOfW() const;
};

/// r^k for k below the window, and r^(window j) for each window, modulo d.
struct Powers {
  Powers(const Set &set, const PublicKey &key);

  std::vector<mpz_class> within;
  std::vector<mpz_class> windows;
};

KeyPair drawKeys(const Set &set, SecretRandom &random);

/// A record is d and r, and for the secret key also w modulo d.
std::vector<Word> toRecord(const Set &set, const PublicKey &key);
SecretVector<Word> toSecretRecord(const Set &set, const KeyPair &keys);
/// These throw Error if the words are no such thing.
PublicKey readPublicKey(const Set &set, std::span<const Word> record);
KeyPair readKeyPair(const Set &set, std::span<const Word> record);
mpz_class readModulus(const Set &set, std::span<const Word> words);

} // namespace ringsmith::gentry_halevi
