#include "runtime/common/params/Security.h"
#include "runtime/rlwe/Embedding.h"
#include "runtime/rlwe/Sampler.h"
#include "runtime/rlwe/slots/SlotTables.h"
#include "test/runtime/support/Devices.h"

#include <complex>
#include <numbers>
#include <numeric>
#include <random>

namespace ringsmith::testing {
namespace {

double schoolbookNorm(size_t m, const std::vector<double> &coefficients) {
  double greatest = 0;
  for (size_t k = 1; k < m; ++k) {
    if (std::gcd(k, m) != 1)
      continue;
    std::complex<double> value;
    for (size_t j = 0; j < coefficients.size(); ++j)
      value += coefficients[j] * std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(j * k) /
                                                     static_cast<double>(m));
    greatest = std::max(greatest, std::abs(value));
  }
  return greatest;
}

TEST(Embedding, MatchesTheSchoolbookTransform) {
  for (const uint32_t m : {3, 127, 257, 1801, 9, 105, 1785, 4096}) {
    std::mt19937 random(m);
    std::vector<double> coefficients(smallWords(Ring(m)));
    std::ranges::generate(coefficients, [&] { return random() % 100; });
    EXPECT_NEAR(makeEmbedding(Ring(m))->norm(coefficients), schoolbookNorm(m, coefficients), 1e-6);
  }
}

TEST(Sampler, SecretsStayWithinTheNormThatTheModelAssumes) {
  const Parameters parameters = makeParameters(127, 1, 0);
  const std::unique_ptr<Backend> backend = openCpuBackend(parameters);
  Sampler sampler(*backend, parameters.ring, SecretRandom::fixed({}));
  for (int round = 0; round < 100; ++round) {
    std::vector<double> values;
    for (const Word coefficient : sampler.secretKey().coefficients)
      values.push_back(static_cast<int32_t>(coefficient));
    EXPECT_LE(schoolbookNorm(127, values), secretNormBound(parameters.ring));
  }
}

TEST(ErrorTable, HasTheModelsVarianceAndFitsThePrimesOfEveryRing) {
  std::vector<Ring> rings = Ring::paddedRings();
  rings.push_back(Ring::powerOfTwoRings().front());
  for (const Ring &ring : rings) {
    const ErrorTable table = makeErrorTable(errorDeviation(ring));
    double narrow = 0; // E[x^2] is the sum over k of (2k + 1) P(|x| > k).
    for (size_t k = 0; k < table.thresholds.size(); ++k)
      narrow += static_cast<double>(2 * k + 1) * std::ldexp(INT64_MAX - table.thresholds[k], -63);
    const auto &weights = table.weights;
    const double ratio = narrow *
                         std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0) /
                         std::pow(errorDeviation(ring), 2);
    EXPECT_GE(ratio, 1) << ring.index();
    EXPECT_LE(ratio, kErrorVarianceSlack) << ring.index();

    const size_t greatest =
        2 * table.thresholds.size() * std::reduce(weights.begin(), weights.end());
    EXPECT_LT(2 * greatest + 1, nttPrimes(ring.logNttSize()).front()) << ring.index();
  }
}

TEST(SlotTables, DecodingUndoesEncodingInEveryRing) {
  for (const Ring &ring : Ring::primeRings()) {
    const bits::SlotTables tables = bits::makeSlotTables(ring);
    auto eta = [&](size_t a) { return tables.traces[a / 32] >> a % 32 & 1; };
    for (size_t slot = 0; slot < ring.slots(); ++slot) { // Slot 0 alone is set.
      Word value = tables.traceOfOne[0] & 1;
      for (size_t a = 0; a < ring.slots(); ++a)
        value ^= eta(a + tables.encodingShift) & eta(a + slot);
      ASSERT_EQ(value, slot == 0 ? 1 : 0) << "m = " << ring.index() << ", slot " << slot;
    }
  }
}

TEST(ChaCha20, GivesTheBlockOfRfc8439AndTheStreamOfLibsodium) {
  constexpr ChaChaKey kKey{{0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c, 0x13121110, 0x17161514,
                            0x1b1a1918, 0x1f1e1d1c}};
  std::array<Word, kChaChaBlockWords> block{};
  chaChaBlock(kKey, 0x4a000000, 0x0900000000000001, block.data()); // Section 2.3.2.
  EXPECT_EQ(block.front(), 0xe4e7f110);
  EXPECT_EQ(block.back(), 0x4e3c50a2);

  SecretRandom random = SecretRandom::fixed(kKey);
  for (uint64_t nonce = 0; nonce < 2; ++nonce) {
    chaChaBlock(kKey, nonce, 1, block.data());
    const SecretVector<Word> stream = random.draw(2 * block.size());
    EXPECT_TRUE(sameWords(block, std::span(stream).last(block.size())));
  }

  // Lanes on both sides of a carry in the counter.
  std::array<Word, 16 * kChaChaBlockWords> blocks{};
  chaChaBlock<16>(kKey, 0x4a000000, 0x0900000000000001 - 15, blocks.data());
  EXPECT_EQ(blocks[15 * kChaChaBlockWords], 0xe4e7f110);
  EXPECT_EQ(blocks.back(), 0x4e3c50a2);
}

} // namespace
} // namespace ringsmith::testing
