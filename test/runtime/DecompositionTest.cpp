// Decomposition rings on every back end. The references work in the whole cyclotomic ring, or over
// the complex numbers, and share no code with the runtime's periods.
#include "runtime/common/params/Security.h"
#include "runtime/ring/ElementKernels.h"
#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/Embedding.h"
#include "runtime/rlwe/Sampler.h"
#include "runtime/rlwe/slots/SlotCodec.h"
#include "test/runtime/support/Devices.h"

#include <complex>
#include <numbers>
#include <random>
#include <set>

namespace ringsmith::testing::decomposition {
namespace {

using Poly = std::vector<Word>;

/// The exponents of the roots of unity in each period.
std::vector<std::vector<uint32_t>> listPeriods(const Axis &axis) {
  for (uint32_t y = 2;; ++y) {
    std::vector<std::vector<uint32_t>> periods(axis.periods);
    std::set<uint32_t> seen;
    for (uint32_t a = 0; a < axis.periods; ++a)
      for (uint32_t j = 0; j < axis.order; ++j)
        periods[a].push_back(powerModulo(y, a, axis.prime) * powerModulo(2, j, axis.prime) %
                             axis.prime);
    for (uint32_t k = 0; k + 1 < axis.prime; ++k)
      seen.insert(powerModulo(y, k, axis.prime));
    if (seen.size() + 1 == axis.prime)
      return periods;
  }
}

/// The product of one limb of each, as polynomials modulo X^m1 - 1 and Y^m2 - 1.
Poly multiplyInFull(const Ring &ring, const Word *a, const Word *b, uint64_t q) {
  const auto [first, second] = ring.axes();
  const auto columns = listPeriods(first);
  const auto rows = listPeriods(second);
  const auto forEachTerm = [&](const Word *poly, const auto &visit) {
    for (size_t i = 0; i < ring.dimension(); ++i)
      for (const uint32_t v : poly[i] != 0 ? rows[i / first.periods] : std::vector<uint32_t>())
        for (const uint32_t u : columns[i % first.periods])
          visit(u, v, poly[i]);
  };
  std::vector<uint64_t> whole(ring.index());
  forEachTerm(a, [&](uint32_t u, uint32_t v, Word word) { whole[v * first.prime + u] = word; });
  std::vector<std::array<uint32_t, 3>> terms;
  forEachTerm(b, [&](uint32_t u, uint32_t v, Word word) { terms.push_back({u, v, word}); });
  const auto coefficient = [&](uint32_t u, uint32_t v) {
    uint64_t sum = 0;
    for (const auto [x, y, word] : terms)
      sum += whole[(v + second.prime - y) % second.prime * first.prime +
                   (u + first.prime - x) % first.prime] *
             word % q;
    return sum % q;
  };
  // X^0 is minus the sum of the other powers, and so is Y^0.
  Poly product(ring.dimension());
  for (size_t i = 0; i < product.size(); ++i) {
    const uint32_t u = columns[i % first.periods][0];
    const uint32_t v = rows[i / first.periods][0];
    product[i] =
        (coefficient(u, v) + coefficient(0, 0) + 2 * q - coefficient(u, 0) - coefficient(0, v)) % q;
  }
  return product;
}

/// The canonical embedding.
std::vector<std::complex<double>> embed(const Ring &ring, std::span<const double> coefficients) {
  std::array<std::vector<std::complex<double>>, 2> periods;
  for (size_t axis = 0; axis < 2; ++axis)
    for (const std::vector<uint32_t> &exponents : listPeriods(ring.axes()[axis])) {
      periods[axis].emplace_back();
      for (const uint32_t k : exponents)
        periods[axis].back() += std::polar(1.0, 2 * std::numbers::pi * k / ring.axes()[axis].prime);
    }
  const size_t length = periods[0].size();
  std::vector<std::complex<double>> values(ring.dimension());
  for (size_t b = 0; b < values.size(); ++b)
    for (size_t a = 0; a < values.size(); ++a)
      values[b] += coefficients[a] * periods[0][(a + b) % length] *
                   periods[1][(a / length + b / length) % periods[1].size()];
  return values;
}

/// Polynomials on one back end. On the host they have zeros for padding.
struct Bench {
  Bench(std::unique_ptr<Backend> opened, const Parameters &parameters)
      : backend(std::move(opened)), parameters(parameters), ring(parameters.ring),
        unit(ring.unitWords()), primes(*backend, parameters) {}

  /// Its first row has the greatest words, at which sums come closest to overflow.
  Poly draw(Basis basis) {
    Poly poly(basis.limbs() * unit);
    for (size_t limb = 0; const Prime q : parameters.primes(basis)) {
      for (size_t i = 0; i < ring.dimension(); ++i)
        poly[limb * unit + i] = i < ring.rowLength() ? q - 1 : random() % q;
      ++limb;
    }
    return poly;
  }

  Word *room(size_t units) { return buffers.emplace_back(backend->allocate(units * unit)).get(); }
  Word *put(const Poly &poly) { return buffers.emplace_back(upload(*backend, poly)).get(); }
  Poly get(const Word *from, size_t limbs) const {
    Poly poly = download(*backend, from, limbs * unit);
    for (size_t limb = 0; limb < limbs; ++limb)
      std::fill_n(poly.begin() + limb * unit + ring.dimension(), unit - ring.dimension(), 0);
    return poly;
  }

  Word *forward(const Word *from, Basis basis) {
    Word *to = room(basis.limbs());
    backend->forward(std::array{PolyMove{from, to}}, basis);
    return to;
  }
  /// To product form, on chain limbs.
  Word *multiply(const Word *a, const Word *b, uint32_t limbs) {
    Word *to = room(limbs);
    backend->run(
        overGrid(limbs, unit,
                 Multiply{primes.of({limbs, 0}), static_cast<uint32_t>(unit), false, a, b, to}));
    return to;
  }
  Poly inverse(const Word *from, uint32_t limbs) {
    Word *to = room(limbs);
    backend->inverse(std::array{PolyMove{from, to}}, {limbs, 0}, room(limbs));
    return get(to, limbs);
  }
  Poly product(const Poly &a, const Poly &b) {
    const Basis basis{static_cast<uint32_t>(a.size() / unit), 0};
    return inverse(multiply(forward(put(a), basis), forward(put(b), basis), basis.chain),
                   basis.chain);
  }

  Word *drawKey(const KeyShape &shape) {
    Word *key = room(shape.units(ring));
    for (size_t poly = 0; poly < 2 * shape.digits(shape.basis.chain); ++poly)
      backend->forward(
          std::array{PolyMove{put(draw(shape.basis)), key + poly * shape.basis.limbs() * unit}},
          shape.basis);
    return key;
  }

  /// The results of so many random ciphertexts, in coefficient form.
  Poly relinearize(const KeySwitchShape &shape, size_t count) {
    random.seed(ring.index());
    const Basis chain{shape.basis.chain, 0};
    const Word *key = drawKey(shape.key);
    const Word *ones = put(Poly(chain.chain * unit, 1));
    std::vector<KeySwitchItem> items(count);
    for (KeySwitchItem &item : items) {
      for (const Word *&from : item.from)
        from = multiply(forward(put(draw(chain)), chain), ones, chain.chain);
      item.to = {room(shape.kept), room(shape.kept)};
    }
    backend->switchKey(items, shape, key,
                       room(count * keySwitchScratchUnits(ring, shape.key, shape.basis)));
    Poly results;
    for (const KeySwitchItem &item : items)
      for (const Word *to : item.to)
        std::ranges::copy(shape.toNtt ? inverse(multiply(to, ones, shape.kept), shape.kept)
                                      : get(to, shape.kept),
                          std::back_inserter(results));
    return results;
  }

  std::array<Poly, 2> rotate(const KeySwitchShape &shape, uint32_t galois) {
    random.seed(ring.index());
    const Basis chain{shape.basis.chain, 0};
    const SwitchKey key{drawKey(shape.key), galois};
    const SharedSwitchItem item{
        put(draw(chain)), {put(draw(chain)), nullptr}, {room(chain.chain), room(chain.chain)}};
    backend->switchCoefficients({&item, 1}, shape, {&key, 1},
                                room(sharedSwitchScratchUnits(shape.key, shape.basis, 1)));
    return {get(item.to[0], chain.chain), get(item.to[1], chain.chain)};
  }

  std::unique_ptr<Backend> backend;
  Parameters parameters;
  Ring ring;
  size_t unit;
  PrimeTable primes;
  std::minstd_rand random{ring.index()};
  std::vector<Buffer> buffers;
};

/// On a CPU the large rings take long, so one of them stands for all.
class EveryDecomposition : public OnEveryDevice {
protected:
  void SetUp() override {
    if (device != "cuda" && Ring(m).dimension() > 20000 && Ring(m).dimension() != 66150 &&
        std::getenv("RINGSMITH_TEST_FULL") == nullptr)
      GTEST_SKIP() << "left to `make test-full`";
    OnEveryDevice::SetUp();
  }
};
class ToyDecomposition : public OnEveryDevice {};

TEST_P(EveryDecomposition, MultipliesLikeTheCyclotomicRing) {
  const Parameters parameters = makeParameters(m, 3, 0);
  Bench bench(open(parameters), parameters);
  const Ring &ring = bench.ring;
  const Poly a = bench.draw({3, 0});
  Poly b = bench.draw({3, 0});
  EXPECT_TRUE(
      sameWords(bench.product(a, b), Bench(openBaseline(parameters), parameters).product(a, b)));
  if (ring.dimension() > 20000)
    return;
  // On a real ring the schoolbook can afford a factor of one period.
  for (size_t i = 0; ring.dimension() > 1000 && i < b.size(); ++i)
    b[i] = i % bench.unit == 1000 ? b[i] : 0;
  const Poly product = bench.product(a, b);
  for (size_t at = 0; const Prime q : parameters.chain) {
    EXPECT_TRUE(
        sameWords({&product[at], ring.dimension()}, multiplyInFull(ring, &a[at], &b[at], q)));
    at += bench.unit;
  }
}

TEST_P(EveryDecomposition, SwitchesKeysLikeTheBaseline) {
  const Parameters parameters = makeParameters(m, 4, 2);
  Bench bench(open(parameters), parameters);
  KeySwitchShape shape{{{4, 2}, 2}, {3, 1}, 2};
  const Poly expected = Bench(openBaseline(parameters), parameters).relinearize(shape, 2);
  EXPECT_TRUE(sameWords(bench.relinearize(shape, 2), expected));
  shape.toNtt = true;
  EXPECT_TRUE(sameWords(bench.relinearize(shape, 2), expected));
}

TEST_P(EveryDecomposition, RotatesByShiftingBothAxes) {
  const Parameters parameters = makeParameters(m, 2, 1);
  Bench bench(open(parameters), parameters);
  const KeySwitchShape shape{{{2, 1}, 1}, {2, 1}, 2, true};
  const size_t length = bench.ring.rowLength();
  const size_t rows = bench.ring.dimension() / length;
  const std::array<Poly, 2> still = Bench(openBaseline(parameters), parameters).rotate(shape, 0);
  const std::array<Poly, 2> moved = bench.rotate(shape, 3 * length + 7);
  for (size_t k = 0; k < 2; ++k) {
    Poly expected(still[k].size());
    for (size_t at = 0; at < expected.size(); at += bench.unit)
      for (size_t i = 0; i < rows * length; ++i)
        expected[at + (i / length + 3) % rows * length + (i + 7) % length] = still[k][at + i];
    EXPECT_TRUE(sameWords(moved[k], expected));
  }
}

TEST_P(EveryDecomposition, SlotsMultiplyOneByOne) {
  const Parameters parameters = makeParameters(m, 1, 0);
  Bench bench(open(parameters), parameters);
  const auto codec = bits::openCodec(*bench.backend, bench.ring);
  std::array<Poly, 2> bits;
  std::array<Poly, 2> plaintexts;
  for (size_t k = 0; k < 2; ++k) {
    bits[k].resize(bench.unit / 32);
    std::ranges::generate(bits[k], std::mt19937(k));
    Word *small = bench.put(Poly(bench.unit));
    codec->addEncoding(bits[k].data(), small);
    plaintexts[k] = bench.get(small, 1);
  }
  Poly product = bench.product(plaintexts[0], plaintexts[1]);
  for (Word &word : product)
    word = word > parameters.chain[0] / 2 ? parameters.chain[0] - word : word;
  Poly slots(bench.ring.slots());
  codec->decode(bench.put(product), slots.data());
  bench.backend->synchronize();
  Poly expected(slots.size());
  for (size_t slot = 0; slot < slots.size(); ++slot)
    expected[slot] = (bits[0][slot / 32] & bits[1][slot / 32]) >> slot % 32 & 1;
  EXPECT_TRUE(sameWords(slots, expected));
}

TEST_P(ToyDecomposition, SwitchesKeysOfEveryShapeInLargeBatches) {
  const Parameters parameters = makeParameters(m, 9, 3);
  Bench bench(open(parameters), parameters);
  Bench baseline(openBaseline(parameters), parameters);
  for (const uint32_t digitLimbs : {1, 4, 9})
    for (const uint32_t kept : {1, 8})
      for (const bool toNtt : {false, true}) {
        const size_t count = digitLimbs == 4 ? 70 : 1;
        const KeyShape key{{9, 3}, digitLimbs};
        EXPECT_TRUE(sameWords(bench.relinearize({key, {8, 3}, kept, false, toNtt}, count),
                              baseline.relinearize({key, {8, 3}, kept}, count)));
      }
}

/// Without the terms along the axes, 23 of its directions would be over 5 times too narrow.
TEST_P(ToyDecomposition, ErrorsAreSphericalInTheCanonicalEmbedding) {
  constexpr uint32_t kSamples = 16000;
  const Parameters parameters = makeParameters(m, 1, 0);
  Bench bench(open(parameters), parameters);
  const size_t n = bench.ring.dimension();
  Word *drawn = bench.room(kSamples * n / bench.unit + 1);
  Sampler(*bench.backend, bench.ring, SecretRandom::fixed({{1}}), kSamples).error(drawn, kSamples);
  const Poly errors = download(*bench.backend, drawn, kSamples * n);
  std::vector<std::vector<std::complex<double>>> basis;
  for (size_t a = 0; a < n; ++a) {
    std::vector<double> period(n);
    period[a] = 1 / (3.2 * bench.ring.index());
    basis.push_back(embed(bench.ring, period));
  }
  std::vector<double> moments(n * n);
  for (size_t first = 0; first < errors.size(); first += n)
    for (size_t i = 0; i < n * n; ++i)
      moments[i] += 1.0 * static_cast<int32_t>(errors[first + i / n]) *
                    static_cast<int32_t>(errors[first + i % n]) / kSamples;
  std::vector<std::complex<double>> half(n * n);
  for (size_t i = 0; i < n * n; ++i)
    for (size_t a = 0; a < n; ++a)
      half[i] += basis[a][i / n] * moments[a * n + i % n];
  std::complex<double> alongOnes;
  for (size_t i = 0; i < n * n; ++i) {
    std::complex<double> covariance;
    for (size_t a = 0; a < n; ++a)
      covariance += half[i / n * n + a] * std::conj(basis[a][i % n]);
    ASSERT_LT(std::abs(covariance - (i / n == i % n ? 1.0 : 0.0)), 0.045) << i / n << ", " << i % n;
    alongOnes += covariance / static_cast<double>(n);
  }
  EXPECT_NEAR(alongOnes.real(), 1, 0.06);
}

TEST(DecompositionRing, TheNormIsTheGreatestCoordinate) {
  const Ring ring(Ring::decompositionId(127, 31));
  std::vector<double> coefficients(ring.dimension());
  std::minstd_rand random(ring.index());
  std::ranges::generate(coefficients, [&] { return static_cast<double>(random() % 3) - 1; });
  double greatest = 0;
  for (const std::complex<double> value : embed(ring, coefficients))
    greatest = std::max(greatest, std::abs(value));
  EXPECT_NEAR(makeEmbedding(ring)->norm(coefficients), greatest, 1e-9);
}

TEST(DecompositionRing, HasThePublishedSizesAndPrimes) {
  const Ring ring(Ring::parseId("8191x2731"));
  EXPECT_EQ(ring.slots(), 66150);
  EXPECT_EQ(maxModulusBits(ring.dimension(), 128), 1763);
  std::vector<Prime> expected;
  for (Prime q = (1U << 30) - 100'000'000; q < 1U << 30; ++q)
    if (std::has_single_bit(q % 8191) && powerModulo(q, 26, 2731) == 1 && isPrime(q))
      expected.push_back(q);
  EXPECT_TRUE(
      std::ranges::equal(std::span<const Prime>(ringPrimes(ring)).last(expected.size()), expected));
  for (const char *text :
       {"8191x5", "x31", "127x", "127x31x3", "0x10", "127X31", "4294967423x31", ""})
    EXPECT_THROW(Ring::parseId(text), Error) << text;
}

std::vector<uint32_t> allRings() {
  std::vector<uint32_t> ids{Ring::decompositionId(127, 31)};
  std::ranges::transform(Ring::decompositionRings(), std::back_inserter(ids), &Ring::id);
  return ids;
}

INSTANTIATE_TEST_SUITE_P(Backend, EveryDecomposition, OnEveryDevice::withRings(allRings()),
                         OnEveryDevice::name);
INSTANTIATE_TEST_SUITE_P(Backend, ToyDecomposition, OnEveryDevice::withRings({allRings().front()}),
                         OnEveryDevice::name);

} // namespace
} // namespace ringsmith::testing::decomposition
