// u(X) / v(X) = u(X) v(-X) / (v(X) v(-X)), whose denominator is even. So only the even part of the
// numerator reaches the constant term, and the same question is left in X^2, at half the dimension.
#include "runtime/schemes/gentry_halevi/Inversion.h"

#include "runtime/schemes/gentry_halevi/bigint/Gmp.h"

#include <algorithm>
#include <bit>

namespace ringsmith::gentry_halevi {
namespace {

size_t mostBits(const Polynomial &polynomial) {
  size_t bits = 0;
  for (const mpz_class &coefficient : polynomial)
    bits = std::max(bits, bigint::bitsOf(coefficient));
  return bits;
}

/// The value at 2^bits of the polynomial of every second coefficient from `first` on (Kronecker).
mpz_class pack(const mpz_class *first, size_t count, size_t bits) {
  if (count == 1)
    return *first;
  const size_t half = count / 2;
  return pack(first, half, bits) + (pack(first + 2 * half, half, bits) << half * bits);
}

/// For coefficients below 2^(bits - 2) in size.
void unpack(const mpz_class &value, size_t bits, std::span<mpz_class> to) {
  if (to.size() == 1) {
    to[0] = value;
    return;
  }
  const size_t half = to.size() / 2, shift = half * bits;
  const mpz_class high = ((value >> (shift - 1)) + 1) >> 1;
  unpack(value - (high << shift), bits, to.first(half));
  unpack(high, bits, to.last(half));
}

/// The even part of u(X) v(-X), as a polynomial in X^2.
Polynomial halve(const Polynomial &u, const Polynomial &v) {
  const size_t half = v.size() / 2;
  const size_t bits = mostBits(u) + mostBits(v) + std::bit_width(v.size()) + 2;
  const auto productOfParts = [&](size_t parity) -> mpz_class {
    return pack(&u[parity], half, bits) * pack(&v[parity], half, bits);
  };
  Polynomial product(2 * half);
  unpack(productOfParts(0) - (productOfParts(1) << bits), bits, product);
  for (size_t i = 0; i < half; ++i)
    product[i] -= product[i + half];
  product.resize(half);
  return product;
}

} // namespace

ScaledInverse invert(Polynomial v) {
  Polynomial one(v.size()), overX(v.size());
  one.front() = 1;
  overX.back() = -1;
  while (v.size() > 1) {
    one = halve(one, v);
    overX = halve(overX, v);
    v = halve(v, v);
  }
  return {v[0], one[0], overX[0]};
}

} // namespace ringsmith::gentry_halevi
