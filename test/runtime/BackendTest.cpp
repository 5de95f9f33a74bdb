// The order of NTT values is a back end's own, so results are compared in coefficient form.
#include "runtime/common/manifest/Manifest.h"
#include "runtime/program/levelled/SelfCheck.h"
#include "runtime/ring/CompactTwiddles.h"
#include "runtime/ring/ElementKernels.h"
#include "runtime/ring/Transfer.h"
#include "runtime/ring/Twiddles.h"
#include "test/runtime/support/Devices.h"
#include "test/runtime/support/Reference.h"

namespace ringsmith::testing {
namespace {

/// Moves polynomials between the host and one back end, and owns what it puts there.
class Driver {
public:
  Driver(std::unique_ptr<Backend> opened, const Parameters &parameters)
      : backend(std::move(opened)), ring(parameters.ring), primes(*backend, parameters) {}

  /// Filled with a pattern that is no residue, so that a word left unwritten shows.
  Word *allocate(size_t units) {
    return put(Poly(units * ring.unitWords(), static_cast<Word>(0xfdfdfdfdfdfdfdfd)));
  }
  Word *put(const Poly &poly) { return buffers.emplace_back(upload(*backend, poly)).get(); }
  Poly get(const Word *from, size_t limbs) {
    return download(*backend, from, limbs * ring.unitWords());
  }

  /// NTT form, one polynomial after another, by one call.
  Word *transform(const std::vector<Poly> &polys, Basis basis) {
    Word *values = allocate(polys.size() * 2 * basis.limbs());
    std::vector<PolyMove> moves;
    moves.reserve(polys.size());
    for (const Poly &poly : polys)
      moves.push_back({put(poly), values + moves.size() * basis.limbs() * ring.nttSize()});
    backend->forward(moves, basis);
    return values;
  }

  /// Product form. The basis must be a prefix of all the primes.
  Word *multiply(const Poly &lhs, const Poly &rhs, Basis basis) {
    const Word *values = transform({lhs, rhs}, basis);
    const auto size = static_cast<uint32_t>(ring.nttSize());
    Word *result = allocate(2 * basis.limbs());
    backend->run(overGrid(basis.limbs(), size,
                          Multiply{primes.of(basis), size, false, values,
                                   values + size_t{size} * basis.limbs(), result}));
    return result;
  }

  const std::unique_ptr<Backend> backend;

private:
  Ring ring;
  PrimeTable primes;
  std::vector<Buffer> buffers;
};

/// A key switch of random words: the arithmetic does not depend on the key being one.
struct KeySwitchCase {
  KeySwitchCase(const Parameters &parameters, const KeySwitchShape &shape, size_t items,
                std::mt19937 &random)
      : parameters(parameters), ring(parameters.ring), shape(shape), items(items) {
    for (uint32_t i = 0; i < 2 * shape.key.digits(shape.key.basis.chain); ++i)
      key.push_back(randomPoly(ring, parameters.primes(shape.key.basis), random));
    for (size_t i = 0; i < 3 * items + 1; ++i)
      factors.push_back(randomPoly(ring, parameters.primes({shape.basis.chain, 0}), random));
  }

  /// Polynomial k of an item is the product of two neighbouring factors.
  [[nodiscard]] std::vector<Poly> runOn(std::unique_ptr<Backend> backend) const {
    Driver driver(std::move(backend), parameters);
    std::vector<KeySwitchItem> batch(items);
    for (size_t i = 0; i < 3 * items; ++i)
      batch[i / 3].from[i % 3] =
          driver.multiply(factors[i], factors[i + 1], {shape.basis.chain, 0});
    for (KeySwitchItem &item : batch)
      item.to = {driver.allocate(shape.kept), driver.allocate(shape.kept)};
    const size_t scratchUnits =
        items * keySwitchScratchUnits(parameters.ring, shape.key, shape.basis);
    Word *scratch = driver.allocate(scratchUnits + 1);
    const Word *guard = scratch + scratchUnits * ring.unitWords();
    const Poly guardBefore = driver.get(guard, 1);
    driver.backend->switchKey(batch, shape, driver.transform(key, shape.key.basis), scratch);
    EXPECT_TRUE(sameWords(driver.get(guard, 1), guardBefore)) << "wrote past its scratch";
    std::vector<Poly> results;
    for (const KeySwitchItem &item : batch)
      for (const Word *poly : item.to)
        results.push_back(driver.get(poly, shape.kept));
    return results;
  }

  /// The polynomials in coefficient form, under one automorphism after another.
  [[nodiscard]] std::vector<Poly> runSharedOn(std::unique_ptr<Backend> backend,
                                              const std::vector<uint32_t> &galois) const {
    Driver driver(std::move(backend), parameters);
    const std::vector<Prime> chain = parameters.primes({shape.basis.chain, 0});
    auto poly = [&](size_t i) {
      return driver.put(multiply(ring, chain, factors[i], factors[i + 1]));
    };
    std::vector<SharedSwitchItem> batch(items);
    for (size_t i = 0; i < items; ++i) {
      batch[i] = {poly(3 * i + 2), {poly(3 * i), poly(3 * i + 1)}, {}};
      for (size_t k = 0; k < 2 * galois.size(); ++k)
        batch[i].to.push_back(driver.allocate(shape.kept));
    }
    std::vector<SwitchKey> keys(galois.size());
    for (size_t k = 0; k < keys.size(); ++k)
      keys[k] = {driver.transform(key, shape.key.basis), galois[k]};
    const size_t units = items * sharedSwitchScratchUnits(shape.key, shape.basis, keys.size());
    Word *scratch = driver.allocate(units + 1);
    const Poly guardBefore = driver.get(scratch + units * ring.unitWords(), 1);
    driver.backend->switchCoefficients(batch, shape, keys, scratch);
    EXPECT_TRUE(sameWords(driver.get(scratch + units * ring.unitWords(), 1), guardBefore));
    std::vector<Poly> results;
    for (const SharedSwitchItem &item : batch)
      for (const Word *result : item.to)
        results.push_back(driver.get(result, shape.kept));
    return results;
  }

  /// (P c_k + sum of [c_2 / unused special primes]_j key[j][k]) / (P * dropped primes)
  [[nodiscard]] Poly byDefinition(size_t item, size_t k) const {
    const std::vector<Prime> all = parameters.primes(shape.basis);
    const Primes chain = Primes(all).first(shape.basis.chain);
    auto scaled = [&](size_t index, const mpz_class &factor) {
      auto values =
          toIntegers(ring, chain, multiply(ring, chain, factors[index], factors[index + 1]));
      for (mpz_class &value : values)
        value *= factor;
      return fromIntegers(ring, all, values);
    };
    const mpz_class used = product(Primes(all).subspan(chain.size()));
    mpz_class inverse = product(Primes(parameters.special).first(shape.key.basis.special)) / used;
    mpz_invert(inverse.get_mpz_t(), inverse.get_mpz_t(), product(chain).get_mpz_t());
    const Poly c2 = scaled(3 * item + 2, inverse);

    Poly sum = scaled(3 * item + k, used);
    for (size_t j = 0, first = 0; first < chain.size(); ++j, first += shape.key.digitLimbs) {
      const Primes own =
          chain.subspan(first, std::min<size_t>(shape.key.digitLimbs, chain.size() - first));
      const Poly digit = fromIntegers(
          ring, all, toIntegers(ring, own, std::span(c2).subspan(first * ring.unitWords())));
      Poly keyPoly = key[2 * j + k];
      keyPoly.erase(keyPoly.begin() + static_cast<ptrdiff_t>(chain.size() * ring.unitWords()),
                    keyPoly.begin() +
                        static_cast<ptrdiff_t>(shape.key.basis.chain * ring.unitWords()));
      const Poly term = multiply(ring, all, digit, keyPoly);
      for (size_t i = 0; i < sum.size(); ++i)
        sum[i] = (sum[i] + term[i]) % all[i / ring.unitWords()];
    }
    return divide(parameters, all, sum, shape.kept);
  }

  const Parameters &parameters;
  Ring ring;
  KeySwitchShape shape;
  size_t items;
  std::vector<Poly> key;
  std::vector<Poly> factors;
};

std::string describe(const KeySwitchShape &shape) {
  return ::testing::PrintToString(std::array{shape.key.basis.chain, shape.key.basis.special,
                                             shape.key.digitLimbs, shape.basis.chain,
                                             shape.basis.special, shape.kept});
}

class EveryRing : public OnEveryDevice {
protected:
  std::mt19937 random{m};
};

class SmallRing : public EveryRing {};
class PowerOfTwoRing : public EveryRing {};

TEST_P(EveryRing, MultipliesLikeGmp) {
  const Parameters parameters = makeParameters(m, 2, 1);
  const Basis basis = parameters.fullBasis();
  const std::vector<Prime> primes = parameters.primes(basis);
  const Poly lhs = randomPoly(parameters.ring, primes, random);
  const Poly rhs = randomPoly(parameters.ring, primes, random);
  Driver driver(open(parameters), parameters);
  const std::array moves = {PolyMove{driver.multiply(lhs, rhs, basis), driver.allocate(3)},
                            PolyMove{driver.multiply(lhs, lhs, basis), driver.allocate(3)}};
  driver.backend->inverse(moves, basis, driver.allocate(12));
  EXPECT_TRUE(sameWords(driver.get(moves[0].to, 3), multiply(parameters.ring, primes, lhs, rhs)));
  EXPECT_TRUE(sameWords(driver.get(moves[1].to, 3), multiply(parameters.ring, primes, lhs, lhs)));
}

TEST_P(EveryRing, SwitchesModuliLikeTheBaseline) {
  const Parameters parameters = makeParameters(m, 7, 0);
  const Poly poly = randomPoly(parameters.ring, parameters.chain, random);
  auto switched = [&](std::unique_ptr<Backend> backend) {
    Driver driver(std::move(backend), parameters);
    Word *results = driver.allocate(6 + 3 + 1);
    Word *to = results;
    for (const uint32_t kept : {6, 3, 1}) {
      driver.backend->modSwitch(std::array{PolyMove{driver.put(poly), to}}, 7, kept);
      to += kept * parameters.ring.unitWords();
    }
    return driver.get(results, 6 + 3 + 1);
  };
  EXPECT_TRUE(sameWords(switched(open(parameters)), switched(openBaseline(parameters))));
}

TEST_P(EveryRing, SwitchesKeysLikeTheBaseline) {
  if (kWordBits == 64 && device != "cuda")
    GTEST_SKIP() << "it is the baseline";
  const Parameters parameters = makeParameters(m, 5, 2);
  for (const KeySwitchShape &shape :
       {KeySwitchShape{{{4, 2}, 2}, {3, 1}, 2}, KeySwitchShape{{{5, 1}, 2}, {5, 1}, 5}}) {
    const KeySwitchCase test(parameters, shape, 2, random);
    const std::vector<Poly> actual = test.runOn(open(parameters));
    const std::vector<Poly> expected = test.runOn(openBaseline(parameters));
    for (size_t i = 0; i < expected.size(); ++i)
      EXPECT_TRUE(sameWords(actual[i], expected[i])) << describe(shape) << " polynomial " << i;
  }
}

// On a GPU, a large launch takes another way than a small one.
TEST_P(EveryRing, RotatesLikeTheBaseline) {
  const Parameters parameters = makeParameters(m, 5, 2);
  if (!parameters.ring.isPowerOfTwo() || device != "cuda")
    GTEST_SKIP() << "the small ring covers this";
  const KeySwitchCase test(parameters, {{{5, 2}, 2}, {4, 1}, 4, true}, 2, random);
  for (const std::vector<uint32_t> &galois : {std::vector{25U}, {5U, m - 1, 0U}}) {
    const std::vector<Poly> actual = test.runSharedOn(open(parameters), galois);
    const std::vector<Poly> expected = test.runSharedOn(openBaseline(parameters), galois);
    for (size_t i = 0; i < expected.size(); ++i)
      EXPECT_TRUE(sameWords(actual[i], expected[i])) << "polynomial " << i;
  }
}

TEST_P(EveryRing, CompactTwiddlesChangeNoWordAndSaveWhatTheCompilerCounts) {
  if (device != "cuda" && kWordBits == 32)
    GTEST_SKIP() << "a processor keeps the full tables";
  const Parameters parameters = makeParameters(m, 3, 2);
  const Basis basis = parameters.fullBasis();
  EXPECT_EQ(open(parameters)->peakBytes() - open(parameters, true)->peakBytes(),
            overheadBytes(parameters) - overheadBytes(parameters, true));

  const KeySwitchCase test(parameters, {{basis, 2}, basis, 3}, 2, random);
  auto values = [&](bool compact) {
    Driver driver(open(parameters, compact), parameters);
    return driver.get(driver.transform(test.key, basis),
                      test.key.size() * basis.limbs() * parameters.ring.nttUnits());
  };
  EXPECT_TRUE(sameWords(values(true), values(false)));
  EXPECT_TRUE(test.runOn(open(parameters, true)) == test.runOn(open(parameters)));
}

TEST(CompactTwiddles, ExpandToTheFullTable) {
  for (const uint32_t m : {257, 1 << 12, 1 << 18, 1 << 19}) {
    const Parameters parameters = makeParameters(m, 3, 0);
    for (const Word q : parameters.chain)
      for (const Direction direction : {Direction::Forward, Direction::Inverse}) {
        const auto full = makeTwiddles(parameters.ring.logRootOrder(), q, direction);
        const std::vector<ShoupFactor> compact = compactTwiddles(full, q);
        EXPECT_LE(2 * compact.size() * sizeof(ShoupFactor),
                  (m == 1 << 19 ? 12 : 10) * 1024 * kWordParts);
        for (uint32_t i = 0; i < full.size(); ++i) {
          const ShoupFactor entry = expandTwiddle(compact.data(), i, makeModulus(q));
          ASSERT_TRUE(entry.value == full[i].value && entry.scaled == full[i].scaled) << i;
        }
      }
  }
}

TEST_P(EveryRing, PassesTheKnownAnswerCheckOnlyWithItsOwnPrimes) {
  Parameters parameters = makeParameters(m, 2, 0);
  const std::unique_ptr<Backend> backend = open(parameters);
  EXPECT_NO_THROW(checkKnownAnswers(*backend, parameters));
  std::swap(parameters.chain[0], parameters.chain[1]);
  EXPECT_THROW(checkKnownAnswers(*backend, parameters), Error);
}

TEST_P(SmallRing, SwitchesModuliLikeGmpAtEveryLevel) {
  const Parameters parameters = makeParameters(m, 70, 0);
  Driver driver(open(parameters), parameters);
  for (uint32_t limbs = 2; limbs <= 70; ++limbs)
    for (const uint32_t kept : {limbs - 1, limbs / 2, 1U}) {
      const std::vector<Prime> primes = parameters.primes({limbs, 0});
      const Poly poly = randomPoly(parameters.ring, primes, random);
      Word *to = driver.allocate(kept);
      driver.backend->modSwitch(std::array{PolyMove{driver.put(poly), to}}, limbs, kept);
      ASSERT_TRUE(sameWords(driver.get(to, kept), divide(parameters, primes, poly, kept)))
          << limbs << " limbs to " << kept;
    }
}

TEST_P(SmallRing, SwitchesAwayTheMostPrimesLikeGmp) {
  const Parameters parameters = makeParameters(m, Parameters::kMaxLimbs, 0);
  Driver driver(open(parameters), parameters);
  const Poly poly = randomPoly(parameters.ring, parameters.chain, random);
  for (const uint32_t kept : {123, 122, 1}) {
    Word *to = driver.allocate(kept);
    driver.backend->modSwitch(std::array{PolyMove{driver.put(poly), to}}, Parameters::kMaxLimbs,
                              kept);
    EXPECT_TRUE(sameWords(driver.get(to, kept), divide(parameters, parameters.chain, poly, kept)))
        << kept;
  }
}

TEST_P(SmallRing, SwitchesKeysLikeGmp) {
  const Parameters parameters = makeParameters(m, 46, 24);
  const std::vector<KeySwitchShape> shapes = {
      {{{46, 24}, 23}, {46, 24}, 46}, {{{46, 24}, 23}, {30, 20}, 28}, {{{46, 24}, 23}, {9, 9}, 8},
      {{{40, 24}, 40}, {37, 24}, 1},  {{{20, 7}, 7}, {20, 7}, 19},    {{{12, 2}, 1}, {11, 1}, 11},
      {{{1, 1}, 1}, {1, 1}, 1}};
  for (const KeySwitchShape &shape : shapes) {
    const KeySwitchCase test(parameters, shape, 2, random);
    const std::vector<Poly> actual = test.runOn(open(parameters));
    for (size_t i = 0; i < actual.size(); ++i)
      EXPECT_TRUE(sameWords(actual[i], test.byDefinition(i / 2, i % 2))) << describe(shape);
  }
}

TEST_P(SmallRing, SwitchesKeysInLargeBatches) {
  const Parameters parameters = makeParameters(m, 2, 1);
  const KeySwitchCase test(parameters, {{{2, 1}, 1}, {2, 1}, 1}, 301, random);
  const std::vector<Poly> actual = test.runOn(open(parameters));
  for (size_t i = 0; i < actual.size(); ++i)
    ASSERT_TRUE(sameWords(actual[i], test.byDefinition(i / 2, i % 2))) << "polynomial " << i;
}

TEST_P(PowerOfTwoRing, RotatesLikeGmp) {
  Parameters parameters = makeParameters(m, 5, 2);
  parameters.plain = {1000, 77};
  for (const SchemeKind scheme : {SchemeKind::Bgv, SchemeKind::Bfv})
    for (const std::vector<uint32_t> &galois :
         {std::vector{0U}, {25U}, {5U, m - 1, 0U, 3125U, 3U}}) {
      parameters.scheme = scheme;
      const KeySwitchShape shape{{{5, 2}, galois.size() == 1 ? 1U : 2U}, {3, 1}, 3, true};
      const KeySwitchCase test(parameters, shape, 2, random);
      const std::vector<Poly> actual = test.runSharedOn(open(parameters), galois);
      for (size_t i = 0; i < actual.size(); ++i)
        EXPECT_TRUE(sameWords(actual[i], substitute(parameters.ring, parameters.primes({3, 0}),
                                                    test.byDefinition(i / 2 / galois.size(), i % 2),
                                                    std::max(galois[i / 2 % galois.size()], 1U))))
            << "polynomial " << i << " of " << actual.size();
    }
}

TEST_P(PowerOfTwoRing, ConvertsWithOwnLimbsAnywhere) {
  const Parameters parameters = makeParameters(m, 5, 0);
  const Primes low = Primes(parameters.chain).first(2);
  const Primes high = Primes(parameters.chain).subspan(2);
  ConversionBuilder builder(parameters.chain, 0, 2, std::vector<Word>(2, 1));
  for (const Word q : high)
    builder.addTarget(q, 1, 3);
  Conversion conversion = builder.take();
  conversion.firstOwn = 2;
  const Poly poly = randomPoly(parameters.ring, parameters.chain, random);
  std::vector<mpz_class> expected =
      toIntegers(parameters.ring, high, std::span(poly).subspan(2 * parameters.ring.unitWords()));
  const std::vector<mpz_class> sources = toIntegers(parameters.ring, low, poly);
  for (size_t i = 0; i < expected.size(); ++i)
    expected[i] += 3 * sources[i];
  Driver driver(open(parameters), parameters);
  Word *to = driver.allocate(3);
  driver.backend->prepare(conversion)(std::array{PolyMove{driver.put(poly), to}});
  EXPECT_TRUE(sameWords(driver.get(to, 3), fromIntegers(parameters.ring, high, expected)));
}

TEST_P(SmallRing, MultipliesByMatricesOfAnyShape) {
  constexpr uint32_t kLimbs = 2;
  constexpr uint32_t kPolys = 5;
  const Parameters parameters = makeParameters(m, kLimbs, 0);
  const size_t unit = parameters.ring.unitWords();
  // The last has more inputs than a sum of bytes' products has room for.
  for (const auto &[inputs, outputs] : {std::pair(1U, 1U), {9, 3}, {70, 67}, {40000, 1}}) {
    if (inputs * unit > 1 << 24)
      continue;
    const MatrixLaunch launch{0, 2, kLimbs, inputs, outputs};
    Poly arena((kPolys + launch.instances * outputs) * kLimbs * unit);
    for (size_t i = 0; i < kPolys * kLimbs * unit; ++i) {
      const Word q = parameters.chain[i / unit % kLimbs];
      arena[i] = i % 2 == 0 ? q - 1 : std::uniform_int_distribution<Word>(0, q - 1)(random);
    }
    std::vector<uint32_t> table;
    for (uint32_t instance = 0; instance < launch.instances; ++instance) {
      for (uint32_t i = 0; i < inputs; ++i)
        table.push_back(random() % kPolys * kLimbs);
      for (uint32_t i = 0; i < outputs; ++i)
        table.push_back((kPolys + instance * outputs + i) * kLimbs);
      table.push_back((launch.instances - instance) * launch.rowLength());
    }
    Poly expected = arena;
    for (uint32_t i = 0; i < kLimbs * outputs * inputs; ++i) {
      const uint32_t limb = i / inputs / outputs;
      const Word q = parameters.chain[limb];
      const Word weight = std::uniform_int_distribution<Word>(0, q - 1)(random);
      for (unsigned shift = 0; shift < kWordBits; shift += 32)
        table.push_back(static_cast<uint32_t>(toMontgomery(weight, q) >> shift));
      for (uint32_t instance = 0; instance < launch.instances; ++instance) {
        const uint32_t *row = &table[size_t{instance} * launch.rowLength()];
        const Word *from = &arena[(row[i % inputs] + limb) * unit];
        Word *to = &expected[(row[inputs + i / inputs % outputs] + limb) * unit];
        for (size_t at = 0; at < unit; ++at)
          to[at] = (to[at] + DoubleWord{weight} * from[at]) % q;
      }
    }
    const RsProgram program{nullptr, nullptr, 0, table.data(), table.size(), "", nullptr, nullptr};
    Driver driver(open(parameters), parameters);
    driver.backend->loadKernels({{}, &program});
    Word *words = driver.put(arena);
    driver.backend->multiplyMatrix(words, launch);
    EXPECT_TRUE(sameWords(driver.get(words, arena.size() / unit), expected)) << inputs;
  }
}

TEST_P(SmallRing, ReplaysAndProfilesCalls) {
  const Parameters parameters = makeParameters(m, 3, 0);
  const size_t unit = parameters.ring.unitWords();
  Driver driver(open(parameters), parameters);
  Backend &backend = *driver.backend;
  const Buffer host = backend.allocateHost(3 * unit);
  Word *from = driver.allocate(3);
  Word *to = driver.put(Poly(unit));
  auto calls = [&] {
    backend.copy(host.get(), from, 3 * unit);
    backend.modSwitch(std::array{PolyMove{from, to}}, 3, 1);
  };
  const std::function<void()> replay = backend.record(calls);
  EXPECT_TRUE(sameWords(driver.get(to, 1), Poly(unit))) << "recording ran the calls";
  for (int round = 0; round < 3; ++round) {
    const Poly poly = randomPoly(parameters.ring, parameters.chain, random);
    std::ranges::copy(poly, host.get());
    if (round < 2)
      replay();
    else
      EXPECT_FALSE(backend.profile(calls).empty());
    EXPECT_TRUE(sameWords(driver.get(to, 1), divide(parameters, parameters.chain, poly, 1)));
  }
}

TEST_P(SmallRing, CountsItsPeakAndRefusesTooMuch) {
  const std::unique_ptr<Backend> backend = open(makeParameters(m, 1, 0));
  constexpr size_t kWords = size_t{1} << 24;
  const size_t before = backend->peakBytes();
  for (int round = 0; round < 3; ++round)
    EXPECT_NE(backend->allocate(kWords), nullptr);
  EXPECT_GE(backend->peakBytes(), kWords * sizeof(Word));
  EXPECT_LT(backend->peakBytes(), before + 2 * kWords * sizeof(Word));
  EXPECT_THROW((void)backend->allocate(size_t{1} << 56), Error);
}

// Every NTT size; m - 1 fills half of it at 65537, and a third at 43691. Of the
// composite rings, 4095 has a square factor, and Phi_105 has a coefficient 2.
INSTANTIATE_TEST_SUITE_P(
    Backend, EveryRing,
    OnEveryDevice::withRings({3,       257,     1801,    2731,    8191,    13367,   32377,
                              43691,   65537,   131071,  105,     4095,    21845,   1 << 12,
                              1 << 13, 1 << 14, 1 << 15, 1 << 16, 1 << 17, 1 << 18, 1 << 19}),
    OnEveryDevice::name);
INSTANTIATE_TEST_SUITE_P(Backend, SmallRing, OnEveryDevice::withRings({127, 105, 4096}),
                         OnEveryDevice::name);
INSTANTIATE_TEST_SUITE_P(Backend, PowerOfTwoRing, OnEveryDevice::withRings({4096}),
                         OnEveryDevice::name);

} // namespace
} // namespace ringsmith::testing
