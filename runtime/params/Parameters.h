#pragma once

#include "runtime/arithmetic/Modular.h"
#include "runtime/params/Ring.h"

#include <vector>

namespace ringsmith {

/// The primes of a polynomial's limbs: the first `chain` primes of Q, then the first `special`
/// primes of P. Limbs lie one after another in that order.
struct Basis {
  uint32_t chain = 0;
  uint32_t special = 0;

  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t limbs() const { return chain + special; }
  /// Where limb `limb` lies in a basis that has `wider` primes of Q.
  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t position(uint32_t limb, uint32_t wider) const {
    return limb < chain ? limb : limb - chain + wider;
  }
  auto operator<=>(const Basis &) const = default;
};

/// One relinearization key. It serves any basis within its own: digit j is the chain limbs from
/// j * digitLimbs on, and a ciphertext with fewer limbs has fewer digits.
///
/// On a back end it is stored in NTT form as [digit][b, a][limb of `basis`], where b + a s is 2e,
/// plus P s^2 on the limbs of that digit, and P is the product of the key's special primes.
struct KeyShape {
  Basis basis;
  uint32_t digitLimbs = 0;

  [[nodiscard]] uint32_t digits(uint32_t chainLimbs) const {
    return (chainLimbs + digitLimbs - 1) / digitLimbs;
  }
  /// Its size on a back end, in units of `Ring::unitWords`.
  [[nodiscard]] uint32_t units() const { return digits(basis.chain) * 2 * basis.limbs() * 2; }
  auto operator<=>(const KeyShape &) const = default;
};

/// All that keys and ciphertexts depend on. A modulus switch drops primes from the chain's end.
struct Parameters {
  /// Base conversion sums one fraction for each limb in 64 bits.
  static constexpr uint32_t kMaxLimbs = 250;

  Ring ring{257};
  std::vector<Word> chain;
  std::vector<Word> special;
  std::vector<KeyShape> keys;

  [[nodiscard]] Basis fullBasis() const;
  [[nodiscard]] std::vector<Word> primes(Basis basis) const;
  [[nodiscard]] double log2QP() const;
  /// Throws Error unless the primes are distinct and suit the ring, and the keys fit them.
  void validate() const;

  bool operator==(const Parameters &) const = default;
};

/// Scratch space, in units, for one ciphertext of `Backend::switchKey`: the digits in coefficient
/// form, then in NTT form, which the two sums overwrite.
inline uint32_t keySwitchScratchUnits(const KeyShape &key, Basis basis) {
  const uint32_t digits = key.digits(basis.chain);
  return (digits + 2 * (digits > 2 ? digits : 2)) * basis.limbs();
}

} // namespace ringsmith
