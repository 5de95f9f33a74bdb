#include "runtime/program/levelled/SelfCheck.h"

#include "runtime/common/support/Error.h"
#include "runtime/ring/ElementKernels.h"
#include "runtime/ring/Transfer.h"
#include "runtime/ring/periods/Periods.h"
#include "runtime/rlwe/Random.h"
#include "runtime/rlwe/SamplingKernels.h"

#include <algorithm>

namespace ringsmith {
namespace {

void expect(Backend &backend, std::span<const Word> actual, std::span<const Word> expected,
            const std::string &what) {
  if (!std::ranges::equal(actual, expected))
    throw Error(Status::Resource,
                backend.description() + " computed a wrong " + what + " in the known-answer check");
}

void expectPoly(Backend &backend, const Ring &ring, const Buffer &actual,
                std::span<const Word> expected, const std::string &what) {
  std::vector<Word> words = download(backend, actual.get(), expected.size());
  for (size_t i = 0; ring.isDecomposition() && i < words.size(); ++i)
    if (i % ring.unitWords() >= ring.dimension())
      words[i] = 0;
  expect(backend, words, expected, what);
}

/// Coefficient form of the polynomial whose coefficient i modulo q is `value(i, q)`.
template <typename Value>
std::vector<Word> makePoly(const Parameters &parameters, uint32_t limbs, const Value &value) {
  const size_t unit = parameters.ring.unitWords();
  std::vector<Word> poly(limbs * unit);
  for (size_t limb = 0; limb < limbs; ++limb)
    for (uint32_t i = 0; i < parameters.ring.dimension(); ++i)
      poly[limb * unit + i] = value(i, parameters.chain[limb]);
  return poly;
}

Word scrambled(uint32_t i, Word q) { return mulHigh(i * static_cast<Word>(0x9e3779b97f4a7c15), q); }

void checkKeystream(Backend &backend) {
  constexpr size_t kBlocks = 4;
  constexpr ChaChaKey kKey{{1, 2, 3, 4, 5, 6, 7, 8}};
  const Buffer stream = backend.allocate(kBlocks * kChaChaBlockWords);
  backend.run(overGrid(1, kBlocks, Keystream{kKey, 0, stream.get()}));
  expect(backend, download(backend, stream.get(), kBlocks * kChaChaBlockWords),
         SecretRandom::fixed(kKey).draw(kBlocks * kChaChaBlockWords), "keystream");
}

#if RINGSMITH_WORD_BITS == 32
void checkExpansion(Backend &backend, const Parameters &parameters) {
  constexpr uint32_t kBlocks = 20; // A whole vector of them, and a rest.
  constexpr uint32_t kWords = kBlocks * kChaChaBlockWords;
  constexpr ChaChaKey kKey{{1, 2, 3, 4, 5, 6, 7, 8}};
  const PrimeTable table(backend, parameters);
  const LimbPrimes primes = table.of({1, 0});
  const SecretVector<Word> drawn =
      SecretRandom::fixed(kKey).draw(SampleUniform::kRandomWords * kWords);
  const Buffer stream = upload(backend, std::vector<Word>(drawn.begin(), drawn.end()));
  const Buffer poly = backend.allocate(kWords);
  backend.run(
      overGrid(1, kWords, SampleUniform{primes, kWords - 1, kWords, stream.get(), poly.get()}));
  const std::vector<Word> expected = download(backend, poly.get(), kWords);
  backend.zero(poly.get(), kWords);
  backend.run(overGrid(1, kBlocks, ExpandUniform{kKey, primes, kWords - 1, kWords, poly.get()}));
  expect(backend, download(backend, poly.get(), kWords), expected, "expansion of a seed");
}
#endif

/// The scrambled polynomial times the highest monomial. On a prime ring that is 1 / X^2, which
/// moves each of the m coefficients down by two; otherwise it is -1 / X.
Word timesHighestMonomial(const Ring &ring, uint32_t i, Word q) {
  if (ring.isPowerOfTwo())
    return i + 1 == ring.dimension() ? scrambled(0, q) : subMod(0, scrambled(i + 1, q), q);
  const uint32_t m = ring.index();
  auto moved = [&](uint32_t to) { return to == m - 3 ? 0 : scrambled((to + 2) % m, q); };
  return subMod(moved(i), moved(m - 1), q);
}

/// Multiplies `poly` by `factor` in place, in coefficient form.
void multiplyBy(Backend &backend, const Parameters &parameters, const Buffer &poly,
                const std::vector<Word> &factor) {
  const auto nttSize = static_cast<uint32_t>(parameters.ring.nttSize());
  const Basis basis{static_cast<uint32_t>(factor.size() / parameters.ring.unitWords()), 0};
  const PrimeTable primes(backend, parameters);
  const Buffer other = upload(backend, factor);
  std::array<Buffer, 3> values;
  for (Buffer &value : values)
    value = backend.allocate(size_t{basis.chain} * nttSize);
  backend.forward(
      std::array{PolyMove{poly.get(), values[0].get()}, PolyMove{other.get(), values[1].get()}},
      basis);
  backend.run(overGrid(basis.chain, nttSize,
                       Multiply{primes.of(basis), nttSize, false, values[0].get(), values[1].get(),
                                values[2].get()}));
  backend.inverse(std::array{PolyMove{values[2].get(), poly.get()}}, basis, values[0].get());
}

std::vector<Word> makeMonomial(const Parameters &parameters, uint32_t limbs, uint32_t position) {
  return makePoly(parameters, limbs, [&](uint32_t i, Word) { return i == position ? 1 : 0; });
}

void checkProduct(Backend &backend, const Parameters &parameters, uint32_t limbs) {
  const Ring &ring = parameters.ring;
  const Buffer poly = upload(backend, makePoly(parameters, limbs, scrambled));
  // A composite ring has no short formula for one such product. But several make X^m, which is 1.
  for (uint32_t left = ring.isComposite() ? ring.index() : ring.dimension() - 1; left != 0;) {
    const uint32_t power = std::min(left, ring.dimension() - 1);
    left -= power;
    multiplyBy(backend, parameters, poly, makeMonomial(parameters, limbs, power));
  }
  auto reduced = [&](uint32_t i, Word q) {
    return ring.isComposite() ? scrambled(i, q) : timesHighestMonomial(ring, i, q);
  };
  expectPoly(backend, ring, poly, makePoly(parameters, limbs, reduced), "product");
}

/// The coefficients of the square of period 0. That is the sum of the periods of 1 + 2^j, where
/// 0 would give d, and 1 is minus the sum of all periods.
std::vector<int64_t> squarePeriod(const Axis &axis) {
  const std::vector<uint32_t> cosets = periods::findCosets(axis);
  std::vector<int64_t> square(axis.periods, cosets[axis.prime - 1] == 0 ? -int64_t{axis.order} : 0);
  for (uint32_t j = 0, power = 1; j < axis.order; ++j, power = 2 * power % axis.prime)
    if (power + 1 != axis.prime)
      ++square[cosets[power + 1]];
  return square;
}

void checkPeriodProduct(Backend &backend, const Parameters &parameters, uint32_t limbs) {
  const Ring &ring = parameters.ring;
  const std::vector<Word> period = makeMonomial(parameters, limbs, 0);
  const Buffer poly = upload(backend, period);
  multiplyBy(backend, parameters, poly, period);
  const std::vector<int64_t> first = squarePeriod(ring.axes()[0]);
  const std::vector<int64_t> second = squarePeriod(ring.axes()[1]);
  const auto squared = [&](uint32_t i, Word q) {
    return static_cast<Word>(first[i % first.size()] * second[i / first.size()] + q) % q;
  };
  expectPoly(backend, ring, poly, makePoly(parameters, limbs, squared), "product");
}

/// A multiple of the second prime, plus a few noise steps, is divided exactly.
void checkModSwitch(Backend &backend, const Parameters &parameters) {
  const auto factorsOf = [&](Word q) {
    return std::pair(makeShoupFactor(parameters.chain[1] % q, q),
                     makeShoupFactor(parameters.noiseStep(q), q));
  };
  const std::array factors{factorsOf(parameters.chain[0]), factorsOf(parameters.chain[1])};
  const auto noisyMultiple = [&](uint32_t i, Word q) {
    const auto [prime, step] = factors[q == parameters.chain[0] ? 0 : 1];
    return addMod(mulMod(scrambled(i, q), prime, q), mulMod(i % 8, step, q), q);
  };
  const Buffer from = upload(backend, makePoly(parameters, 2, noisyMultiple));
  const Buffer to = backend.allocate(parameters.ring.unitWords());
  backend.modSwitch(std::array{PolyMove{from.get(), to.get()}}, 2, 1);
  expectPoly(backend, parameters.ring, to, makePoly(parameters, 1, scrambled), "modulus switch");
}

} // namespace

void checkKnownAnswers(Backend &backend, const Parameters &parameters) {
  const uint32_t limbs = std::min(2U, parameters.fullBasis().chain);
  checkKeystream(backend);
#if RINGSMITH_WORD_BITS == 32
  checkExpansion(backend, parameters);
#endif
  (parameters.ring.isDecomposition() ? checkPeriodProduct : checkProduct)(backend, parameters,
                                                                          limbs);
  if (limbs == 2)
    checkModSwitch(backend, parameters);
}

} // namespace ringsmith
