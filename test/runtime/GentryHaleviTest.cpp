// The scheme against its definition, which GMP evaluates from the words of the secret key.
#include "runtime/common/params/GentryHalevi.h"
#include "bench/GentryHaleviGates.h"
#include "runtime/schemes/gentry_halevi/Addition.h"
#include "runtime/schemes/gentry_halevi/Inversion.h"
#include "runtime/schemes/gentry_halevi/bigint/Gmp.h"
#include "test/runtime/support/BigIntDevices.h"

#include <cmath>
#include <random>

namespace ringsmith::testing {
namespace {

using namespace gentry_halevi;
using namespace bigint;
using Ciphertext = GentryHaleviGates::Ciphertext;
using Matrix = std::vector<std::vector<mpq_class>>;

mpq_class determinant(Matrix rows) {
  mpq_class product = 1;
  for (size_t pivot = 0; pivot < rows.size(); ++pivot) {
    for (size_t row = pivot + 1; rows[pivot][pivot] == 0; ++row) {
      if (row == rows.size())
        return 0;
      std::swap(rows[pivot], rows[row]);
      product = -product;
    }
    product *= rows[pivot][pivot];
    for (size_t row = pivot + 1; row < rows.size(); ++row)
      for (size_t column = rows.size(); column-- > pivot;)
        rows[row][column] -= rows[row][pivot] / rows[pivot][pivot] * rows[pivot][column];
  }
  return product;
}

TEST(GentryHaleviInversion, AgreesWithCramersRule) {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): it must repeat.
  for (const size_t n : {2, 4, 8, 16})
    for (const int shift : {0, 40, 62}) {
      Polynomial v(n);
      for (mpz_class &coefficient : v)
        coefficient = static_cast<int64_t>(random()) >> shift;
      Matrix multiples(n, std::vector<mpq_class>(n)); // Row i is X^i v.
      for (size_t i = 0; i < n; ++i)
        for (size_t j = 0; j < n; ++j)
          multiples[i][(i + j) % n] = i + j < n ? v[j] : mpz_class(-v[j]);
      const auto withOneInRow = [&](size_t row) {
        Matrix replaced = multiples;
        replaced[row].assign(n, 0);
        replaced[row][0] = 1;
        return determinant(replaced);
      };
      const ScaledInverse found = invert(v);
      EXPECT_EQ(mpq_class(found.d), determinant(multiples));
      EXPECT_EQ(mpq_class(found.w0), withOneInRow(0));
      EXPECT_EQ(mpq_class(found.w1), withOneInRow(1));
    }
}

/// Each round sees only the values from before it.
template <typename Value>
Value evaluate(const Addition &addition, std::vector<Value> values) {
  for (const Addition::Round &round : addition.rounds) {
    std::vector<Value> sums(round.count);
    for (uint32_t sum = 0; sum < round.count; ++sum)
      for (uint32_t at = addition.table[round.first + sum];
           at < addition.table[round.first + sum + 1]; at += 2)
        sums[sum] += values.at(addition.table[at]) * values.at(addition.table[at + 1]);
    values.insert(values.end(), sums.begin(), sums.end());
  }
  return values.back();
}

TEST(GentryHaleviAddition, GivesTheTopBitOfTheSum) {
  std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed): it must repeat.
  for (const auto &[numbers, bits] :
       {std::pair{2U, 2U}, {3U, 4U}, {8U, 3U}, {kBlocks, kPhaseBits}}) {
    const Addition addition(numbers, bits);
    for (int trial = 0; trial < 2000; ++trial) {
      std::vector<uint32_t> values{1};
      uint32_t sum = 0;
      for (uint32_t bit = 0; bit < numbers * bits; ++bit) {
        values.push_back(static_cast<int>(random() % 16) <= trial % 16 ? 1 : 0);
        sum += values.back() << bit % bits;
      }
      ASSERT_EQ(evaluate(addition, values) & 1, sum >> (bits - 1) & 1);
    }
  }
}

TEST(GentryHaleviAddition, IsThePolynomialThatTheNoiseModelBounds) {
  std::array<double, kBlocks> deviations{};
  std::vector<double> norms{1};
  for (uint32_t block = 0; block < kBlocks; ++block) {
    deviations[block] = 0.1 + block;
    norms.insert(norms.end(), kPhaseBits, std::pow(9 * 7 * 5 * 3, 0.1) * deviations[block]);
  }
  EXPECT_NEAR(evaluate(Addition(kBlocks, kPhaseBits), norms) / additionNorm(deviations), 1, 1e-12);
}

/// RINGSMITH_TEST_DIMENSION asks for another set than the toy.
uint32_t testedDimension() {
  const char *given = std::getenv("RINGSMITH_TEST_DIMENSION");
  return given != nullptr ? std::stoul(given) : 32;
}

class GentryHalevi : public OnBigIntDevices {
protected:
  void SetUp() override {
    OnBigIntDevices::SetUp();
    if (!processor)
      return;
    gates.emplace(set.dimension, onGpu, 1);
    const std::span<const Word> secret = gates->secret.coefficients;
    d = fromWords(secret.first(set.words()));
    w = centredResidue(fromWords(secret.last(set.words())), d);
  }

  [[nodiscard]] bool bitOf(const Ciphertext &c) const {
    return isOdd(centredResidue(fromWords(c) * w, d));
  }

  [[nodiscard]] double noiseOf(const Ciphertext &c) const {
    return std::ldexp(mpz_class((centredResidue(fromWords(c) * w, d) << 500) / d).get_d(), -500);
  }

  /// Has the bit, and any noise. No gate would give it.
  Ciphertext withNoise(bool bit, double noise) {
    mpz_class centred = (mpz_class(std::ldexp(noise, 60)) * d >> 60) + 2 * (random() >> 1);
    centred += isOdd(centred) == bit ? 0 : 1;
    mpz_class overW;
    EXPECT_NE(mpz_invert(overW.get_mpz_t(), w.get_mpz_t(), d.get_mpz_t()), 0);
    return toWords(residue(centred * overW, d), set.words());
  }

  const Set &set = findSet(testedDimension());
  std::optional<GentryHaleviGates> gates;
  mpz_class d;
  mpz_class w;
  std::mt19937 random{3}; // NOLINT(bugprone-random-generator-seed): it must repeat.
};

TEST_P(GentryHalevi, EncryptsWithEitherKeyAndDecrypts) {
  KeysInMemory publicKey;
  gates->client->makePublicKey(publicKey.sink());
  const auto sender = open(gates->parameters, onGpu, {});
  sender->usePublicKey(publicKey.source());
  for (int trial = 0; trial < 20; ++trial) {
    const bool bit = trial % 2 != 0;
    GateScheme &encrypter = trial < 10 ? *sender : *gates->client;
    const Ciphertext c = encrypter.encrypt({bit});
    EXPECT_TRUE(c != encrypter.encrypt({bit}));
    EXPECT_EQ(bitOf(c), bit);
    EXPECT_EQ(gates->decrypt(c), bit);
    EXPECT_LE(std::abs(noiseOf(c)), set.freshSize() / set.radius());
    EXPECT_NEAR(gates->client->measureNoise(c, 1).front() / noiseOf(c), 1, 1e-6);
  }
}

TEST_P(GentryHalevi, GatesAreSumsAndProductsModuloD) {
  for (const bool a : {false, true})
    for (const bool b : {false, true}) {
      const Ciphertext x = gates->encrypt(a), y = gates->encrypt(b);
      const Ciphertext sum = gates->apply(RS_GATE_XOR, x, y);
      const Ciphertext product = gates->apply(RS_GATE_AND, x, y);
      EXPECT_TRUE(fromWords(sum) == (fromWords(x) + fromWords(y)) % d);
      EXPECT_TRUE(fromWords(product) == fromWords(x) * fromWords(y) % d);
      EXPECT_EQ(gates->decrypt(sum), a != b);
      EXPECT_EQ(gates->decrypt(product), a && b);
      EXPECT_EQ(gates->decrypt(gates->apply(RS_GATE_NOT, product)), !(a && b));
    }
}

TEST_P(GentryHalevi, RecryptsUpToItsLimitOfNoise) {
  for (const bool bit : {false, true}) {
    gates->server->loadClear(0, {bit});
    for (const Ciphertext &c :
         {gates->server->store(0, 1), gates->encrypt(bit), withNoise(bit, kMostNoiseToRecrypt),
          withNoise(bit, -kMostNoiseToRecrypt)}) {
      const Ciphertext recrypted = gates->apply(RS_GATE_RECRYPT, c);
      EXPECT_EQ(bitOf(recrypted), bit);
      EXPECT_LE(std::abs(noiseOf(recrypted)), set.recryptSize() / set.radius());
    }
  }
}

TEST_P(GentryHalevi, AChainOverflowsUnlessItIsRecrypted) {
  GateChain kept(*gates), lost(*gates);
  int wrong = 0, refused = 0;
  double greatest = 0;
  constexpr int kSteps = 40;
  for (int step = 0; step < kSteps; ++step) {
    const bool bit = random() % 2 != 0;
    const Ciphertext noisy = kept.next(bit), recrypted = gates->apply(RS_GATE_RECRYPT, noisy);
    ASSERT_EQ(bitOf(noisy), bit) << "step " << step;
    ASSERT_EQ(gates->decrypt(recrypted), bit) << "step " << step;
    greatest = std::max(greatest, std::abs(noiseOf(recrypted)));
    kept.push(recrypted, bit);

    const Ciphertext overflowing = lost.next(bit);
    wrong += bitOf(overflowing) != bit ? 1 : 0;
    refused += gates->decrypt(overflowing) ? 0 : 1;
    EXPECT_NE(gates->decrypt(overflowing), !bit);
    lost.push(overflowing, bit);
  }
  EXPECT_GE(wrong, kSteps / 8);
  EXPECT_GE(refused, kSteps / 2);
  const double slack = std::log2(set.recryptSize() / set.radius() / greatest);
  EXPECT_THAT(slack, ::testing::AllOf(::testing::Gt(0), ::testing::Lt(60)));
}

TEST_P(GentryHalevi, GivesTheSameWordsAsAnotherCpu) {
  const GentryHaleviGates other(set.dimension, false, 1);
  const Ciphertext c = gates->encrypt(true);
  EXPECT_TRUE(c == other.encrypt(true));
  EXPECT_TRUE(gates->apply(RS_GATE_RECRYPT, c) == other.apply(RS_GATE_RECRYPT, c));
}

TEST_P(GentryHalevi, HasTheSizesThatTheCompilerReports) {
  const GateParameters &parameters = gates->parameters;
  uint64_t words = 0;
  const RecordSink count = [&](std::span<const uint32_t> record) { words += record.size(); };
  gates->client->makePublicKey(count);
  EXPECT_EQ(std::exchange(words, 0), parameters.publicKeyWords());
  gates->client->makeEvalKey(count);
  EXPECT_EQ(words, parameters.evalKeyWords());
  EXPECT_EQ(gates->secret.coefficients.size(), parameters.secretKeyWords());
  EXPECT_EQ(gates->encrypt(true).size(), parameters.recordWords(WireLayout::Fresh, 1));
  EXPECT_NEAR(bitsOf(d), parameters.log2Modulus(), 6 * std::sqrt(set.dimension));

  gates->client->useEvalKey(gates->evalKey.source());
  const size_t peak = gates->client->device().peakBytes() - processor->peakBytes();
  EXPECT_LE(peak, parameters.peakBytes(0, 1));
  EXPECT_GE(peak, parameters.peakBytes(0, 1) * 9 / 10);
}

TEST_P(GentryHalevi, RefusesDamagedKeysAndCiphertexts) {
  const auto scheme = open(gates->parameters, onGpu, {});
  for (const auto &[word, fault] : {std::pair{0U, "d is even"},
                                    {set.words(), "r is not a root"},
                                    {2 * set.words() + 1, "w does not belong"}}) {
    SecretKey damaged = gates->secret;
    damaged.coefficients[word] ^= 1;
    EXPECT_THAT([&] { scheme->useSecretKey(damaged); }, refuses(fault));
  }
  EXPECT_THAT([&] { scheme->usePublicKey([](std::span<Word> record) { record[0] = 1; }); },
              refuses("d is too small"));
  const RecordSource source = gates->evalKey.source();
  const RecordSource tooLarge = [&](std::span<Word> record) {
    source(record);
    record.back() |= record.size() > set.words() ? ~Word{0} : 0;
  };
  EXPECT_THAT([&] { scheme->useEvalKey(tooLarge); }, refuses("evaluation key is not below"));

  const Ciphertext modulus = toWords(d, set.words());
  EXPECT_THAT([&] { (void)gates->decrypt(modulus); }, refuses("not below the key's modulus"));
  EXPECT_THAT([&] { gates->apply(RS_GATE_NOT, modulus); }, refuses("not below the key's modulus"));
  EXPECT_THAT([&] { (void)gates->decrypt({1, 2}); }, refuses("has 2 words"));
  EXPECT_EQ(gates->decrypt(withNoise(true, kMostNoiseToDecrypt / 2)), true);
  EXPECT_EQ(gates->decrypt(withNoise(true, kMostNoiseToDecrypt * 2)), std::nullopt);
}

TEST_P(GentryHalevi, RefusesMisuse) {
  EXPECT_THAT([] { open({GateSchemeKind::GentryHalevi, 64, 1}, false, {}); },
              refuses("its dimensions are 32, 512, 2048"));
  EXPECT_THAT([] { open({GateSchemeKind::GentryHalevi, 32, 2}, false, {}); },
              refuses("1 row, not 2"));
  const Ciphertext c = gates->encrypt(true);
  EXPECT_THAT([&] { (void)gates->server->decrypt(c, WireLayout::Fresh, 1); },
              refuses("not been given a secret key"));
  EXPECT_THAT([&] { gates->apply(RS_GATE_BOOTSTRAP, c); }, refuses("no gate of kind 1"));
  EXPECT_THAT([&] { (void)gates->server->store(3, 1); }, refuses("wire 3"));
  EXPECT_THAT([&] { gates->server->launch({7, 1, RS_GATE_NOT}, 1); }, refuses("end of its table"));
}

INSTANTIATE_TEST_SUITE_P(Devices, GentryHalevi, ::testing::Values("cpu", "cuda"),
                         GentryHalevi::name);

} // namespace
} // namespace ringsmith::testing
