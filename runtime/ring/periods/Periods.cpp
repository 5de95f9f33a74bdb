#include "runtime/ring/periods/Periods.h"

#include "runtime/common/params/Primes.h"

#include <algorithm>
#include <cmath>

namespace ringsmith::periods {
namespace {

using Element = ExtensionRing::Element;

/// The constant coefficient of each power of `root` below `count`, in baby steps and giant steps.
std::vector<uint64_t> constantsOfPowers(const ExtensionRing &ring, const Element &root,
                                        uint32_t count) {
  std::vector<Element> babies{ring.one()};
  while (babies.size() * babies.size() < count)
    babies.push_back(ring.multiply(babies.back(), root));
  const Element stride = ring.multiply(babies.back(), root);
  std::vector<uint64_t> constants;
  for (Element giant = ring.one(); constants.size() < count; giant = ring.multiply(giant, stride)) {
    std::vector<uint64_t> weights; // The constant coefficient of the giant step times each X^i.
    for (Element moved = giant; weights.size() < root.size(); moved = ring.timesX(std::move(moved)))
      weights.push_back(moved[0]);
    for (const Element &baby : babies) {
      __uint128_t sum = 0;
      for (size_t i = 0; i < weights.size(); ++i)
        sum += static_cast<uint64_t>(weights[i] * baby[i]);
      constants.push_back(ring.reduce(sum));
    }
  }
  return constants;
}

void rotateToLeastParities(std::vector<uint64_t> &periods) {
  const auto parity = [](uint64_t period) { return period % 2; };
  std::vector<uint64_t> rotated = periods;
  for (size_t step = 1; step < rotated.size(); ++step) {
    std::ranges::rotate(rotated, rotated.begin() + 1);
    if (std::ranges::lexicographical_compare(rotated, periods, {}, parity, parity))
      periods = rotated;
  }
}

} // namespace

std::vector<uint32_t> findCosets(const Axis &axis) {
  std::vector<uint32_t> cosets(axis.prime);
  for (uint32_t generator = 2;; ++generator) {
    uint32_t exponent = 0;
    uint32_t power = 1;
    do {
      cosets[power] = exponent++ % axis.periods;
      power = power * generator % axis.prime;
    } while (power != 1);
    if (exponent == axis.prime - 1)
      return cosets;
  }
}

AxisMatrices makeMatrices(const Axis &axis, uint64_t modulus) {
  const auto [m, d, g] = axis;
  const ExtensionRing ring(modulus, d);
  // A period lies in the base ring, so it is its own constant coefficient.
  const std::vector<uint64_t> constants = constantsOfPowers(ring, ring.rootOfUnity(m), m);
  const std::vector<uint32_t> cosets = findCosets(axis);
  AxisMatrices matrices{std::vector<uint64_t>(g), std::vector<uint64_t>(g)};
  std::vector<uint64_t> &periods = matrices.forward;
  for (uint32_t k = 1; k < m; ++k)
    periods[cosets[k]] = ring.reduce(periods[cosets[k]] + constants[k]);
  if (modulus == kWholeWord)
    rotateToLeastParities(periods);

  // The dual of a period is (its conjugate - d) / m.
  mpz_class quotient = m;
  const mpz_class wide = modulus == kWholeWord ? mpz_class(1) << 64 : mpz_class(modulus);
  mpz_invert(quotient.get_mpz_t(), quotient.get_mpz_t(), wide.get_mpz_t());
  for (uint32_t a = 0; a < g; ++a)
    matrices.inverse[a] =
        ring.reduce((periods[(a + cosets[m - 1]) % g] + modulus - d) * quotient.get_ui());
  return matrices;
}

} // namespace ringsmith::periods
