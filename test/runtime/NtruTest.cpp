#include "runtime/ring/ElementKernels.h"
#include "runtime/schemes/ntru/Inverse.h"
#include "runtime/schemes/ntru/Relinearizer.h"
#include "test/runtime/support/BitClient.h"
#include "test/runtime/support/Devices.h"

namespace ringsmith::testing {
namespace {

class Ntru : public OnEveryDevice {
protected:
  static Parameters ntruParameters(uint32_t m) {
    Parameters parameters = makeParameters(m, 5, 3);
    parameters.scheme = SchemeKind::Ntru;
    return parameters;
  }

  std::vector<Word> randomSlots() {
    std::vector<Word> slots(ring.slots());
    std::ranges::generate(slots, [&] { return random() % 2; });
    return slots;
  }

  /// 2u + 1, from products that the reference reduces.
  [[nodiscard]] Poly secretOf(const SecretKey &key, Primes primes) const {
    const size_t n = ring.dimension();
    auto poly = [&](const std::vector<mpz_class> &c) { return fromIntegers(ring, primes, c); };
    Poly sum = poly({1});
    Poly shift = sum;
    std::vector<mpz_class> monomial(n);
    monomial.back() = 1;
    for (size_t first = 0; first < m; first += n - 1) {
      std::vector<mpz_class> part;
      for (size_t i = first; i < std::min<size_t>(first + n - 1, m); ++i)
        part.emplace_back(2 * static_cast<int32_t>(key.coefficients[i]));
      const Poly term = multiply(ring, primes, poly(part), shift);
      for (size_t i = 0; i < sum.size(); ++i)
        sum[i] = (sum[i] + term[i]) % primes[i / ring.unitWords()];
      shift = multiply(ring, primes, shift, poly(monomial));
    }
    return sum;
  }

  std::mt19937 random{m};
  const Parameters parameters = ntruParameters(m);
  const Ring ring = parameters.ring;
  const std::vector<Prime> allPrimes = parameters.primes(parameters.fullBasis());
};

TEST_P(Ntru, InvertsLikeGmpAndRefusesWhatHasNoInverse) {
  const std::unique_ptr<Backend> backend = open(parameters);
  Poly poly = randomPoly(ring, allPrimes, random);
  const Buffer scratch = backend->allocate(4 * poly.size());
  const Buffer inverse = upload(*backend, poly);
  ASSERT_TRUE(ntru::invert(*backend, parameters, inverse.get(), scratch.get()));
  EXPECT_TRUE(
      sameWords(multiply(ring, allPrimes, poly, download(*backend, inverse.get(), poly.size())),
                fromIntegers(ring, allPrimes, {1})));
  std::fill_n(poly.rbegin(), ring.unitWords(), 0);
  EXPECT_FALSE(ntru::invert(*backend, parameters, upload(*backend, poly).get(), scratch.get()));
}

TEST_P(Ntru, ThePublicKeyIsTwiceASmallPolynomialOverTheSecret) {
  BitClient client(open(parameters), parameters);
  const Poly h = client.usePublicKey(5);
  const Poly twiceG = multiply(ring, parameters.chain, h, secretOf(client.key, parameters.chain));
  mpz_class greatest;
  for (const mpz_class &x : toIntegers(ring, parameters.chain, twiceG)) {
    ASSERT_EQ(x % 2, 0);
    greatest = std::max<mpz_class>(greatest, abs(x));
  }
  EXPECT_GT(greatest, 0);
  EXPECT_LT(greatest, 2 * m);
  EXPECT_GT(abs(toIntegers(ring, parameters.chain, h)[0]), mpz_class(1) << 100);
}

TEST_P(Ntru, DecryptsWhatEitherKeyEncryptedAtAnyLevel) {
  BitClient client(open(parameters), parameters);
  const std::vector<Word> slots = randomSlots();
  for (const uint32_t limbs : {1, 2, 5})
    EXPECT_TRUE(sameWords(client.decrypt(client.encrypt(slots, limbs), limbs), slots));
  client.usePublicKey(5);
  for (const uint32_t limbs : {1, 2, 5})
    EXPECT_TRUE(sameWords(client.decrypt(client.encrypt(slots, limbs), limbs), slots));
  EXPECT_NE(client.encrypt(slots, 1), client.encrypt(slots, 1));
  EXPECT_TRUE(client.decrypt(randomPoly(ring, parameters.chain, random), 5).empty());
}

TEST_P(Ntru, OneKeyRelinearizesAtEveryLevel) {
  BitClient client(open(parameters), parameters);
  Backend &backend = *client.backend;
  const PrimeTable primes(backend, parameters);
  const KeyShape shape{{5, 3}, 2};
  const Buffer key = backend.allocate(client.words(parameters.keyUnits(shape)));
  for (uint32_t digit = 0; digit < 3; ++digit) {
    client.scheme->makeKeyDigit(shape, digit, kPublicSeed, client.room.get());
    client.scheme->expandKeyDigit(shape, kPublicSeed, client.room.get(),
                                  &key[digit * client.words(2 * shape.basis.limbs())]);
  }
  constexpr size_t kItems = 3;
  for (const KeySwitchShape &use : {KeySwitchShape{shape, {5, 3}, 5},
                                    {shape, {5, 2}, 3},
                                    {shape, {4, 3}, 1},
                                    {shape, {3, 2}, 2}}) {
    const Basis basis{use.basis.chain, 0};
    const auto size = static_cast<uint32_t>(ring.nttSize());
    const size_t words = client.words(2 * basis.chain);
    const Buffer room = backend.allocate(2 * kItems * words);
    std::vector<PolyMove> moves;
    std::vector<std::vector<Word>> expected(kItems, std::vector<Word>(ring.slots(), 1));
    for (size_t i = 0; i < kItems; ++i) {
      Word *values = &room[2 * i * words];
      for (Word *to : {values, values + words}) {
        const std::vector<Word> slots = randomSlots();
        std::ranges::transform(expected[i], slots, expected[i].begin(), std::bit_and());
        client.encrypt(slots, basis.chain);
        backend.forward(std::array{PolyMove{client.room.get(), to}}, basis);
      }
      backend.run(
          overGrid(basis.chain, size,
                   Multiply{primes.of(basis), size, false, values, values + words, values}));
      moves.push_back({values, values + words});
    }
    const size_t scratchWords =
        client.words(kItems * keySwitchScratchUnits(ring, shape, use.basis));
    const Buffer scratch = upload(backend, Poly(scratchWords + 1, ~Word{0}));
    ntru::Relinearizer(backend, parameters, primes, use).run(moves, key.get(), scratch.get());
    EXPECT_EQ(download(backend, &scratch[scratchWords], 1)[0], ~Word{0})
        << "wrote past its scratch";
    for (size_t i = 0; i < kItems; ++i)
      EXPECT_TRUE(sameWords(
          client.decrypt(download(backend, moves[i].to, client.words(use.kept)), use.kept),
          expected[i]))
          << use.basis.chain << " limbs to " << use.kept;
  }
}

TEST_P(Ntru, GivesTheBaselinesKeysAndCiphertexts) {
  const std::vector<Word> slots = randomSlots();
  auto transcript = [&](std::unique_ptr<Backend> backend) {
    BitClient client(std::move(backend), parameters);
    std::vector<Poly> polys = {client.usePublicKey(5), client.encrypt(slots, 2)};
    client.scheme->makeKeyDigit({{2, 1}, 1}, 1, kPublicSeed, client.room.get());
    polys.push_back(client.get(3));
    return polys;
  };
  EXPECT_TRUE(transcript(open(parameters)) == transcript(openBaseline(parameters)));
}

// The units modulo 23 have the order 2 * 11, and those modulo 1785 need several generators.
INSTANTIATE_TEST_SUITE_P(Backend, Ntru, OnEveryDevice::withRings({23, 1785}), OnEveryDevice::name);

} // namespace
} // namespace ringsmith::testing
