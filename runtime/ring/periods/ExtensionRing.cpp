#include "runtime/ring/periods/ExtensionRing.h"

#include "runtime/common/params/Primes.h"

#include <algorithm>
#include <random>

namespace ringsmith::periods {

ExtensionRing::ExtensionRing(uint64_t modulus, uint32_t degree)
    : modulus(modulus), wrap(modulus == kWholeWord ? 0 : powerModulo(2, 64, modulus)),
      degree(degree), top(std::min(degree, kMostTerms)) {
  if (modulus == kWholeWord) {
    top = ExtensionRing(2, degree).top;
    return;
  }
  std::mt19937 random(degree); // About one polynomial in d is irreducible.
  do
    std::ranges::generate(top, [&] { return random() % modulus; });
  while (!isField());
}

ExtensionRing::Element ExtensionRing::one() const {
  Element unit(degree);
  unit[0] = 1;
  return unit;
}

ExtensionRing::Element ExtensionRing::multiply(const Element &a, const Element &b) const {
  std::vector<__uint128_t> sums(2 * degree - 1);
  for (size_t i = 0; i < degree; ++i)
    for (size_t j = 0; j < degree; ++j)
      sums[i + j] += static_cast<uint64_t>(a[i] * b[j]);
  for (size_t i = sums.size(); i-- > degree;) {
    const uint64_t high = reduce(sums[i]);
    for (size_t j = 0; j < top.size(); ++j)
      sums[i - degree + j] += static_cast<uint64_t>(high * top[j]);
  }
  Element product(degree);
  for (size_t i = 0; i < degree; ++i)
    product[i] = reduce(sums[i]);
  return product;
}

ExtensionRing::Element ExtensionRing::timesX(Element a) const {
  const uint64_t high = a.back();
  a.pop_back();
  a.insert(a.begin(), 0);
  for (size_t j = 0; j < top.size(); ++j)
    a[j] = reduce(a[j] + high * top[j]);
  return a;
}

ExtensionRing::Element ExtensionRing::power(const Element &base, const mpz_class &exponent) const {
  Element result = one();
  for (size_t bit = mpz_sizeinbase(exponent.get_mpz_t(), 2); bit-- > 0;) {
    result = multiply(result, result);
    if (mpz_tstbit(exponent.get_mpz_t(), bit) != 0)
      result = multiply(result, base);
  }
  return result;
}

ExtensionRing::Element ExtensionRing::rootOfUnity(uint32_t order) const {
  mpz_class units;
  mpz_ui_pow_ui(units.get_mpz_t(), modulus == kWholeWord ? 2 : modulus, degree);
  // The units of the Galois ring have a further factor, whose exponent divides 2^64.
  const mpz_class cofactor = (units - 1) / order << (modulus == kWholeWord ? 64 : 0);
  for (std::mt19937 random(order);;) {
    Element base(degree);
    std::ranges::generate(base, [&] { return reduce(random()); });
    if (Element root = power(base, cofactor); root != one() && power(root, order) == one())
      return root;
  }
}

/// Ben-Or's test: a factor of degree i would divide X^(q^i) - X.
bool ExtensionRing::isField() const {
  Element frobenius = timesX(one());
  for (uint32_t i = 1; 2 * i <= degree; ++i) {
    frobenius = power(frobenius, modulus);
    Element difference = frobenius;
    difference[1] = reduce(difference[1] + modulus - 1);
    if (!isCoprimeToModulus(std::move(difference)))
      return false;
  }
  return true;
}

/// Euclid's algorithm. A remainder is scaled by the divisor's top coefficient, so nothing is
/// inverted.
bool ExtensionRing::isCoprimeToModulus(Element a) const {
  Element b(degree + 1);
  std::ranges::copy(top, b.begin());
  b.back() = modulus - 1;
  const auto trim = [](Element &poly) {
    while (!poly.empty() && poly.back() == 0)
      poly.pop_back();
  };
  for (trim(a); !a.empty(); std::swap(a, b))
    for (; b.size() >= a.size(); trim(b)) {
      const uint64_t negated = modulus - b.back();
      const size_t shift = b.size() - a.size();
      for (size_t i = 0; i < b.size(); ++i)
        b[i] = reduce(__uint128_t{b[i]} * a.back() + (i < shift ? 0 : negated * a[i - shift]));
    }
  return b.size() == 1;
}

} // namespace ringsmith::periods
