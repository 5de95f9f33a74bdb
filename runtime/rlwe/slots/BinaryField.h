#pragma once

#include "runtime/common/params/Ring.h"
#include "runtime/ring/Modular.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace ringsmith::bits {

/// A polynomial over GF(2), a bit for each coefficient.
using Bits = uint64_t;

inline Bits greatestCommonDivisor(Bits a, Bits b) {
  for (; b != 0; std::swap(a, b))
    while (std::bit_width(a) >= std::bit_width(b))
      a ^= b << (std::bit_width(a) - std::bit_width(b));
  return a;
}

/// GF(2^degree), modulo the least irreducible polynomial of that degree.
class BinaryField {
public:
  explicit BinaryField(unsigned degree) : degree(degree), modulus(Bits{1} << degree | 1) {
    while (!isIrreducible())
      modulus += 2;
  }

  [[nodiscard]] Bits multiply(Bits a, Bits b) const {
    Bits product = 0;
    for (; b != 0; b >>= 1) {
      product ^= (b & 1) * a;
      a <<= 1;
      a ^= (a >> degree) * modulus;
    }
    return product;
  }

  [[nodiscard]] Bits power(Bits base, uint64_t exponent) const {
    Bits result = 1;
    for (; exponent != 0; exponent >>= 1, base = multiply(base, base))
      if ((exponent & 1) != 0)
        result = multiply(result, base);
    return result;
  }

  [[nodiscard]] Word trace(Bits x) const {
    Bits sum = 0;
    for (unsigned i = 0; i < degree; ++i, x = multiply(x, x))
      sum ^= x;
    return static_cast<Word>(sum);
  }

  /// The first x^((2^degree - 1) / m) that has the order m.
  [[nodiscard]] Bits rootOfUnity(const Ring &ring) const {
    const std::vector<uint32_t> primes = ring.primeFactors();
    for (Bits x = 2;; ++x) {
      const Bits root = power(x, ((uint64_t{1} << degree) - 1) / ring.index());
      if (std::ranges::none_of(primes,
                               [&](uint32_t p) { return power(root, ring.index() / p) == 1; }))
        return root;
    }
  }

private:
  /// Ben-Or's test: X^(2^i) - X is the product of the irreducibles whose degree divides i.
  [[nodiscard]] bool isIrreducible() const {
    constexpr Bits kX = 2;
    Bits frobenius = kX;
    for (unsigned i = 1; i <= degree / 2; ++i) {
      frobenius = multiply(frobenius, frobenius);
      if (greatestCommonDivisor(modulus, frobenius ^ kX) != 1)
        return false;
    }
    return true;
  }

  unsigned degree;
  Bits modulus;
};

} // namespace ringsmith::bits
