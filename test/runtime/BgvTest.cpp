#include "runtime/common/params/Security.h"
#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/Sampler.h"
#include "test/runtime/support/BitClient.h"
#include "test/runtime/support/Devices.h"
#include "test/runtime/support/Reference.h"

namespace ringsmith::testing {
namespace {

class Bgv : public OnEveryDevice {
protected:
  std::vector<Word> randomSlots() {
    std::vector<Word> slots(ring.slots());
    std::ranges::generate(slots, [&] { return random() % 2; });
    return slots;
  }

  std::mt19937 random{m};
  const Parameters parameters = makeParameters(m, 3, 1);
  const Ring ring = parameters.ring;
  const Primes firstPrime = Primes(parameters.chain).first(1);
};

TEST_P(Bgv, PlaintextsMultiplySlotBySlot) {
  BitClient client(open(parameters), parameters);
  for (int round = 0; round < 4; ++round) {
    std::vector<Word> lhs = randomSlots();
    const std::vector<Word> rhs = randomSlots();
    const Poly product = multiply(ring, firstPrime, client.encode(lhs), client.encode(rhs));
    std::ranges::transform(lhs, rhs, lhs.begin(), std::bit_and());
    EXPECT_TRUE(sameWords(client.decrypt(product, 1), lhs));
  }
  Poly one(ring.unitWords());
  one[0] = 1;
  Poly ones = client.encode(std::vector<Word>(ring.slots(), 1));
  if (ring.isComposite()) // There it is 1 only modulo 2.
    std::ranges::transform(toIntegers(ring, firstPrime, ones), ones.begin(),
                           [](const mpz_class &x) { return mpz_tstbit(x.get_mpz_t(), 0); });
  EXPECT_TRUE(sameWords(ones, one));
}

TEST_P(Bgv, DecryptsWhatEitherKeyEncryptedAtAnyLevel) {
  BitClient client(open(parameters), parameters);
  const std::vector<Word> slots = randomSlots();
  for (const uint32_t limbs : {1, 2, 3})
    EXPECT_TRUE(sameWords(client.decrypt(client.encrypt(slots, limbs), limbs), slots));
  client.usePublicKey(3);
  for (const uint32_t limbs : {1, 2, 3})
    EXPECT_TRUE(sameWords(client.decrypt(client.encrypt(slots, limbs), limbs), slots));
}

TEST_P(Bgv, RefusesNoiseExactlyFromTheSpareBitsOn) {
  BitClient client(open(parameters), parameters);
  const Word q = parameters.chain.front();
  const Word limit = q / 2 >> kSpareBits;
  for (const size_t at : {size_t{0}, size_t{ring.dimension()} - 1})
    for (const auto &[value, trusted] : std::map<Word, bool>{{limit - 1, true},
                                                             {limit, false},
                                                             {q / 2, false},
                                                             {q - limit, false},
                                                             {q - limit + 1, true}}) {
      Poly poly(ring.unitWords());
      poly[at] = value;
      EXPECT_EQ(!client.decrypt(poly, 1).empty(), trusted) << value << " at " << at;
    }
}

TEST_P(Bgv, GivesTheBaselinesKeysAndCiphertexts) {
  const std::vector<Word> slots = randomSlots();
  auto transcript = [&](std::unique_ptr<Backend> backend) {
    BitClient client(std::move(backend), parameters);
    std::vector<Poly> polys = {client.usePublicKey(3), client.encrypt(slots, 2)};
    client.scheme->makeKeyDigit({{2, 1}, 1}, 1, kPublicSeed, client.room.get());
    polys.push_back(client.get(3));
    return polys;
  };
  const std::vector<Poly> actual = transcript(open(parameters));
  const std::vector<Poly> expected = transcript(openBaseline(parameters));
  for (size_t i = 0; i < expected.size(); ++i)
    EXPECT_TRUE(sameWords(actual[i], expected[i])) << "item " << i;
}

TEST_P(Bgv, MeasuresNoiseAcrossLimbs) {
  BitClient client(open(parameters), parameters);
  std::vector<mpz_class> monomial(ring.dimension());
  monomial[1] = -(mpz_class(1) << 50);
  Poly polys = fromIntegers(ring, parameters.chain, monomial);
  polys.resize(2 * polys.size());
  client.backend->copy(polys.data(), client.room.get(), polys.size());
  EXPECT_NEAR(client.scheme->measureNoise(client.inRoom(3), 50), 50, 1e-6);
}

class Sampling : public Bgv {
protected:
  /// The second and fourth moments of about 2^18 signed samples.
  template <typename Draw>
  std::pair<double, double> moments(const Draw &draw) {
    const std::unique_ptr<Backend> backend = open(parameters);
    Sampler sampler(*backend, ring, SecretRandom::fixed(kSecretSeed));
    const Buffer small = backend->allocate(m);
    std::array<double, 5> sums{};
    while (sums[0] < 1 << 18) {
      draw(sampler, small.get(), 1);
      for (const Word word : download(*backend, small.get(), m))
        for (size_t power = 0; power < sums.size(); ++power)
          sums[power] += std::pow(static_cast<int32_t>(word), power);
    }
    EXPECT_LT(std::abs(sums[1]), 5 * std::sqrt(sums[2])) << "the mean is not 0";
    return {sums[2] / sums[0], sums[4] / sums[0]};
  }
};

TEST_P(Sampling, ErrorsAreAGaussianOfTheModelsDeviation) {
  const auto [second, fourth] = moments(std::mem_fn(&Sampler::error));
  EXPECT_NEAR(std::sqrt(second) / errorDeviation(ring), 1, 0.01);
  EXPECT_NEAR(fourth / (second * second), 3, 0.05);
}

TEST_P(Sampling, TernariesAreUniform) {
  const auto [second, fourth] = moments(std::mem_fn(&Sampler::ternary));
  EXPECT_NEAR(second, 2.0 / 3, 0.005);
  EXPECT_EQ(second, fourth);
}

TEST_P(Sampling, APublicKeyHidesTheSecretBehindAnError) {
  BitClient client(open(parameters), parameters);
  const Poly body = client.usePublicKey(1);
  const PrimeTable primes(*client.backend, parameters);
  Sampler sampler(*client.backend, ring, SecretRandom());
  sampler.uniform(kPublicSeed, primes.of({1, 0}), client.room.get() + client.words(1),
                  client.room.get());
  const Poly uniform = client.get(1);
  std::vector<mpz_class> secret;
  secret.reserve(m - 1);
  for (size_t i = 0; i < m - 1; ++i)
    secret.emplace_back(
        static_cast<int32_t>(client.key.coefficients[i] - client.key.coefficients[m - 1]));
  Poly error = multiply(ring, firstPrime, uniform, fromIntegers(ring, firstPrime, secret));
  double mean = 0;
  for (size_t i = 0; i < m - 1; ++i) {
    error[i] = addMod(error[i], body[i], firstPrime[0]);
    mean += static_cast<double>(uniform[i]) / firstPrime[0] / (m - 1);
  }
  EXPECT_NEAR(mean, 0.5, 1.5 / std::sqrt(m));

  // Reduction modulo Phi_m moves all coefficients alike, so differences show the deviation.
  const std::vector<mpz_class> values = toIntegers(ring, firstPrime, error);
  double variance = 0;
  for (size_t i = 0; i < m - 1; i += 2)
    variance += std::pow(mpz_class(values[i] - values[i + 1]).get_d(), 2) / (m - 1);
  EXPECT_NEAR(std::sqrt(variance) / (2 * errorDeviation(ring)), 1, 5 / std::sqrt(m));
}

// The slots of 7, 127 and 131071 have odd degree, so coefficient 0 of their plaintexts counts.
INSTANTIATE_TEST_SUITE_P(Backend, Bgv,
                         OnEveryDevice::withRings({3, 7, 127, 257, 13367, 65537, 131071, 4095,
                                                   21845}),
                         OnEveryDevice::name);
INSTANTIATE_TEST_SUITE_P(Backend, Sampling, OnEveryDevice::withRings({257, 65537}),
                         OnEveryDevice::name);

} // namespace
} // namespace ringsmith::testing
