// The cases on one polynomial, which GMP checks.
#include "bench/schemes/Cases.h"
#include "runtime/common/netlist/Number.h"
#include "runtime/ring/ElementKernels.h"
#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/FastConversion.h"
#include "runtime/rlwe/MixedRadix.h"

namespace ringsmith::bench {
namespace {

using Integers = std::vector<Integer>;
using Poly = std::vector<Word>;

/// Moves polynomials of integers to a trial's back end and back, on the first primes of the chain.
struct Polynomials {
  Polynomials(Trial &trial, SchemeKind scheme)
      : backend(trial.open(scheme)), parameters(trial.parameters()),
        dimension(parameters.ring.dimension()), limbs(parameters.ciphertextLimbs()),
        wide(parameters.fullBasis().chain) {}

  [[nodiscard]] Integer modulus(uint32_t count) const {
    Integer product = 1;
    for (const Word q : std::span(parameters.chain).first(count))
      product *= q;
    return product;
  }

  /// Coefficients in [low, high).
  [[nodiscard]] Integers draw(const Integer &low, const Integer &high) const {
    gmp_randclass random(gmp_randinit_default);
    Integers values(dimension);
    for (Integer &value : values)
      value = random.get_z_range(high - low) + low;
    return values;
  }

  [[nodiscard]] Poly residues(const Integers &values, uint32_t count) const {
    Poly poly(size_t{count} * dimension);
    for (size_t i = 0; i < poly.size(); ++i)
      poly[i] = mpz_fdiv_ui(values[i % dimension].get_mpz_t(), parameters.chain[i / dimension]);
    return poly;
  }

  /// In two's complement, `bits` to a word, laid out as limbs are.
  [[nodiscard]] Poly binary(Integers values, uint32_t bits, uint32_t count) const {
    Poly poly(size_t{count} * dimension);
    for (size_t i = 0; i < poly.size(); ++i) {
      mpz_ptr value = values[i % dimension].get_mpz_t();
      poly[i] = mpz_fdiv_q_ui(value, value, uint64_t{1} << bits);
    }
    return poly;
  }

  [[nodiscard]] Buffer allocate(size_t units) const { return backend.allocate(units * dimension); }
  [[nodiscard]] Poly get(const Buffer &from, size_t units) const {
    return download(backend, from.get(), units * dimension);
  }

  Backend &backend;
  const Parameters &parameters;
  uint32_t dimension;
  uint32_t limbs;
  uint32_t wide;
};

/// From binary to `targets` primes, as a conversion whose sources are digits below one prime.
bool reduce(Trial &trial, const Polynomials &polys, uint32_t targets) {
  constexpr uint32_t kDigitBits = primeBitsFor(kWordBits) - 1;
  const uint32_t digits = (trial.size.log2Q + kDigitBits - 1) / kDigitBits;
  Conversion conversion;
  for (uint32_t digit = 0; digit < digits; ++digit)
    conversion.sources.push_back(
        {digit, kCorrectionPrime, makeShoupFactor(1, kCorrectionPrime), 0});
  for (const Word q : std::span(polys.parameters.chain).first(targets)) {
    conversion.targets.push_back({makeModulus(q), 0, 1}); // No overflow is ever counted.
    for (uint32_t digit = 0; digit < digits; ++digit)
      conversion.matrix.push_back(toMontgomery(powMod(2, digit * kDigitBits, q), q));
  }
  const Converter convert = polys.backend.prepare(conversion);
  const Integers values = polys.draw(0, Integer(1) << trial.size.log2Q);
  const Buffer from = upload(polys.backend, polys.binary(values, kDigitBits, digits));
  const Buffer to = polys.allocate(targets);
  trial.timeReplays([&] { convert(std::array{PolyMove{from.get(), to.get()}}); });
  return polys.get(to, targets) == polys.residues(values, targets);
}

} // namespace

bool transform(Trial &trial, Direction direction) {
  const Polynomials polys(trial, SchemeKind::Ckks);
  Backend &backend = polys.backend;
  const Basis basis{polys.limbs, 0};
  Integers coefficients = polys.draw(0, polys.modulus(polys.limbs));
  Integers monomial(polys.dimension);
  monomial[1] = 1;
  const Buffer from = upload(backend, polys.residues(coefficients, polys.limbs));
  const Buffer x = upload(backend, polys.residues(monomial, polys.limbs));
  const Buffer values = polys.allocate(polys.limbs);
  const Buffer scratch = polys.allocate(polys.limbs);
  const Buffer to = polys.allocate(polys.limbs);
  const PrimeTable primes(backend, polys.parameters);
  auto step = [&](Direction of, const std::function<void()> &call) {
    if (of == direction)
      trial.timeReplays(call);
    else
      call();
  };

  step(Direction::Forward,
       [&] { backend.forward(std::array{PolyMove{from.get(), values.get()}}, basis); });
  backend.forward(std::array{PolyMove{x.get(), scratch.get()}}, basis);
  backend.run(overGrid(polys.limbs, polys.dimension,
                       Multiply{primes.of(basis), polys.dimension, false, values.get(),
                                scratch.get(), values.get()}));
  step(Direction::Inverse, [&] {
    backend.inverse(std::array{PolyMove{values.get(), to.get()}}, basis, scratch.get());
  });

  // Times X, each coefficient moves up, and the top one comes round negated.
  std::ranges::rotate(coefficients, coefficients.end() - 1);
  coefficients.front() *= -1;
  return polys.get(to, polys.limbs) == polys.residues(coefficients, polys.limbs);
}

bool reduceToOnePrime(Trial &trial) { return reduce(trial, {trial, SchemeKind::Ckks}, 1); }

bool decompose(Trial &trial) {
  const Polynomials polys(trial, SchemeKind::Ckks);
  return reduce(trial, polys, polys.limbs);
}

bool reconstruct(Trial &trial) {
  const Polynomials polys(trial, SchemeKind::Ckks);
  const Integer half = polys.modulus(polys.limbs) / 2;
  const Integers values = polys.draw(-half, half + 1);
  const Poly residues = polys.residues(values, polys.limbs);
  const MixedRadix garner(polys.backend, polys.parameters, [](Word) { return 1; });
  const PrimeTable primes(polys.backend, polys.parameters);
  const Buffer digits = upload(polys.backend, residues);
  const Buffer to = polys.allocate(polys.limbs);
  auto call = [&] {
    garner.toDigits(primes.of({polys.limbs, 0}), digits.get());
    garner.toWords(primes.of({polys.limbs, 0}), digits.get(), to.get());
  };
  trial.timeReplays(call);
  polys.backend.copy(residues.data(), digits.get(), residues.size()); // It works in place.
  call();
  return polys.get(to, polys.limbs) == polys.binary(values, 32, polys.limbs);
}

bool extendBase(Trial &trial) {
  const Polynomials polys(trial, SchemeKind::Bfv);
  const bfv::ProductEnds ends(polys.backend, polys.parameters, polys.limbs, polys.wide,
                              bfv::Method::Behz);
  const Integer bound = polys.modulus(polys.limbs) / 4;
  const Integers values = polys.draw(-bound, bound);
  const Buffer from = upload(polys.backend, polys.residues(values, polys.limbs));
  const Buffer to = polys.allocate(polys.wide);
  const Buffer scratch = polys.allocate(bfv::ProductEnds::scratchUnits(polys.wide));
  trial.timeReplays(
      [&] { ends.extend(std::array{PolyMove{from.get(), to.get()}}, scratch.get()); });
  return polys.get(to, polys.wide) == polys.residues(values, polys.wide);
}

bool divideAndFloor(Trial &trial) {
  const Polynomials polys(trial, SchemeKind::Bfv);
  const bfv::ProductEnds ends(polys.backend, polys.parameters, polys.limbs, polys.wide,
                              bfv::Method::Behz);
  const Integer bound = polys.modulus(polys.wide) / 4;
  Integers values = polys.draw(0, bound);
  Poly scaled = polys.residues(values, polys.wide);
  for (size_t i = 0; i < scaled.size(); ++i) // Product form is NTT form over 2^32.
    scaled[i] =
        montgomeryReduce(scaled[i], makeModulus(polys.parameters.chain[i / polys.dimension]));
  const Buffer coefficients = upload(polys.backend, scaled);
  const Buffer from = polys.allocate(polys.wide);
  const Buffer to = polys.allocate(polys.limbs);
  const Buffer scratch = polys.allocate(bfv::ProductEnds::scratchUnits(polys.wide));
  polys.backend.forward(std::array{PolyMove{coefficients.get(), from.get()}}, {polys.wide, 0});
  trial.timeReplays(
      [&] { ends.scaleDown(std::array{PolyMove{from.get(), to.get()}}, scratch.get()); });

  // The result may be below the floor by less than the number of limbs, which its first limb shows.
  const Poly result = polys.get(to, polys.limbs);
  const Integer q = polys.modulus(polys.limbs);
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] /= q;
    const Word first = polys.parameters.chain.front();
    const Word lost = subMod(mpz_fdiv_ui(values[i].get_mpz_t(), first), result[i], first);
    if (lost >= polys.limbs)
      return false;
    values[i] -= lost;
  }
  return result == polys.residues(values, polys.limbs);
}

} // namespace ringsmith::bench
