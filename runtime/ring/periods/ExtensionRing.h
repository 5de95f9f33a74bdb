// Polynomials modulo one of degree d, over the integers modulo a prime or 2^64. They serve only to
// find roots of unity, from public values.
#pragma once

#include <cstdint>
#include <gmpxx.h>
#include <vector>

namespace ringsmith::periods {

/// Stands for 2^64 as a modulus.
inline constexpr uint64_t kWholeWord = 0;

/// The field GF(q^d), or for `kWholeWord` the Galois ring that lifts GF(2^d).
class ExtensionRing {
public:
  using Element = std::vector<uint64_t>; ///< d coefficients, the lowest first.

  /// `modulus` is `kWholeWord`, or a prime below 2^32.
  ExtensionRing(uint64_t modulus, uint32_t degree);

  [[nodiscard]] Element one() const;
  [[nodiscard]] Element multiply(const Element &a, const Element &b) const;
  [[nodiscard]] Element timesX(Element a) const;
  [[nodiscard]] Element power(const Element &base, const mpz_class &exponent) const;
  /// An element of a prime order, which must divide q^d - 1.
  [[nodiscard]] Element rootOfUnity(uint32_t order) const;

  [[nodiscard]] uint64_t reduce(__uint128_t x) const {
    if (modulus == kWholeWord)
      return static_cast<uint64_t>(x);
    return (static_cast<uint64_t>(x >> 64) * wrap + static_cast<uint64_t>(x) % modulus) % modulus;
  }

private:
  /// The degree of the terms of `top` is below this. Few terms make a product quick to reduce.
  static constexpr uint32_t kMostTerms = 8;

  [[nodiscard]] bool isField() const;
  [[nodiscard]] bool isCoprimeToModulus(Element a) const;

  uint64_t modulus;
  uint64_t wrap; ///< 2^64, reduced.
  uint32_t degree;
  std::vector<uint64_t> top; ///< X^d.
};

} // namespace ringsmith::periods
