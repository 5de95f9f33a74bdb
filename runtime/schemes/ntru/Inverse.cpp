// The primes have no m-th roots of unity, so no transform inverts point by point. Instead, the
// product of all the conjugates f(X^g) is an integer, the norm, and 1 / f is the product of the
// others over that. Taking one generator of the g's after another, it costs about 2 log2(dimension)
// products.
#include "runtime/schemes/ntru/Inverse.h"

#include "runtime/common/params/Primes.h"
#include "runtime/common/support/SecretVector.h"
#include "runtime/device/SecretBuffer.h"
#include "runtime/ring/ElementKernels.h"
#include "runtime/ring/Transfer.h"
#include "runtime/schemes/ntru/Kernels.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace ringsmith::ntru {
namespace {

/// An element of the group of units modulo m, and its order modulo the elements before it.
struct Generator {
  uint32_t element;
  uint32_t order;
};

std::vector<Generator> findGenerators(uint32_t m) {
  std::vector<Generator> generators;
  std::vector<uint32_t> subgroup{1};
  std::vector<bool> isReached(m);
  isReached[1] = true;
  for (uint32_t g = 2; g < m; ++g) {
    if (isReached[g] || std::gcd(g, m) != 1)
      continue;
    const size_t before = subgroup.size();
    while (!isReached[productModulo(subgroup[subgroup.size() - before], g, m)])
      for (size_t i = 0; i < before; ++i) {
        subgroup.push_back(productModulo(subgroup[subgroup.size() - before], g, m));
        isReached[subgroup.back()] = true;
      }
    generators.push_back({g, static_cast<uint32_t>(subgroup.size() / before)});
  }
  return generators;
}

/// 1 / x by Fermat, or 0, with no division or branch that depends on x.
Word invertSecret(Word x, Modulus q) {
  Word power = montgomeryReduce(DoubleWord{x} * toMontgomery(toMontgomery(1, q.value), q.value), q);
  Word result = 1;
  for (Word exponent = q.value - 2; exponent != 0; exponent >>= 1) {
    if ((exponent & 1) != 0)
      result = montgomeryReduce(DoubleWord{result} * power, q);
    power = montgomeryReduce(DoubleWord{power} * power, q);
  }
  return result;
}

/// Polynomials are in coefficient form, and a result may take the place of an operand.
class Inverter {
public:
  Inverter(Backend &backend, const Parameters &parameters, Word *scratch)
      : backend(backend), ring(parameters.ring), moduli(parameters.primes(parameters.fullBasis())),
        table(backend, parameters), primes(table.of(parameters.fullBasis())),
        limbs(primes.basis.limbs()), unit(ring.unitWords()), words(size_t{limbs} * unit),
        lhs(scratch), rhs(scratch + 2 * words), norm(allocateSecret(backend, words)),
        conjugates(allocateSecret(backend, words)), moved(allocateSecret(backend, words)) {}

  bool run(Word *poly) {
    backend.copy(poly, norm.get(), words);
    setConstants(SecretVector<Word>(limbs, 1), poly);
    for (const Generator &generator : findGenerators(ring.index())) {
      multiplyConjugates(generator.element, generator.order - 1);
      multiply(poly, conjugates.get(), poly);
      multiply(norm.get(), conjugates.get(), norm.get());
    }
    return divideByNorm(poly);
  }

private:
  void multiply(const Word *left, const Word *right, Word *to) {
    backend.forward(std::array<PolyMove, 2>{{{left, lhs}, {right, rhs}}}, primes.basis);
    backend.run(overGrid(limbs, 2 * unit, Multiply{primes, 2 * unit, false, lhs, rhs, lhs}));
    backend.inverse(std::array{PolyMove{lhs, to}}, primes.basis, rhs);
  }

  /// X becomes X to the power g^times.
  void substitute(const Word *from, uint32_t g, uint64_t times, Word *to) {
    const auto inverse =
        static_cast<uint32_t>(powerModulo(g, times * (ring.dimension() - 1), ring.index()));
    backend.run(overGrid(limbs, 2 * unit, SubstitutePower{ring.index(), unit, inverse, from, lhs}));
    backend.reduce(lhs, to, primes.basis);
  }

  /// Makes `conjugates` the product of `norm` at X^g, at X^(g^2), and so on, `count` in all.
  void multiplyConjugates(uint32_t g, uint32_t count) {
    substitute(norm.get(), g, 1, conjugates.get());
    for (auto bit = static_cast<unsigned>(std::bit_width(count)) - 1; bit-- > 0;) {
      substitute(conjugates.get(), g, count >> (bit + 1), moved.get());
      multiply(conjugates.get(), moved.get(), conjugates.get());
      if ((count >> bit & 1) != 0) {
        multiply(conjugates.get(), norm.get(), conjugates.get());
        substitute(conjugates.get(), g, 1, conjugates.get());
      }
    }
  }

  void setConstants(const SecretVector<Word> &constants, Word *to) {
    backend.zero(to, words);
    for (size_t limb = 0; limb < limbs; ++limb)
      backend.copy(&constants[limb], to + limb * unit, 1);
    backend.synchronize();
  }

  bool divideByNorm(Word *poly) {
    SecretVector<Word> constants(limbs);
    for (size_t limb = 0; limb < limbs; ++limb)
      backend.copy(&norm[limb * unit], &constants[limb], 1);
    backend.synchronize();
    for (size_t limb = 0; limb < limbs; ++limb)
      constants[limb] = invertSecret(constants[limb], makeModulus(moduli[limb]));
    setConstants(constants, norm.get());
    multiply(poly, norm.get(), poly);
    return std::ranges::count(constants, 0U) == 0;
  }

  Backend &backend;
  Ring ring;
  std::vector<Prime> moduli;
  PrimeTable table;
  LimbPrimes primes;
  uint32_t limbs;
  uint32_t unit;
  size_t words;
  Word *lhs; ///< This and the next are in NTT form.
  Word *rhs;
  Buffer norm; ///< The product of the conjugates so far.
  Buffer conjugates;
  Buffer moved;
};

} // namespace

bool invert(Backend &backend, const Parameters &parameters, Word *poly, Word *scratch) {
  return Inverter(backend, parameters, scratch).run(poly);
}

} // namespace ringsmith::ntru
