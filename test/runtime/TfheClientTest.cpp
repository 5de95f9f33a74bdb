// Keys, encryption and decryption.
#include "runtime/common/support/Error.h"
#include "runtime/rlwe/KeysInMemory.h"
#include "runtime/schemes/tfhe/Client.h"
#include "runtime/schemes/tfhe/SlowDoubles.h"
#include "test/runtime/support/Schoolbook.h"
#include "test/runtime/support/TfheEngines.h"

#include <gmock/gmock.h>
#include <numeric>

namespace ringsmith::testing {
namespace {

using namespace tfhe;

class TfheClient : public ::testing::TestWithParam<const TfheParameters *> {
protected:
  TfheClient() { client.useSecretKey(key); }

  WireBits randomBits(size_t rows) {
    WireBits bits(rows);
    for (uint8_t &bit : bits)
      bit = random() % 2;
    return bits;
  }

  const TfheParameters &set = *GetParam();
  Client client{set, fixedRandom()};
  const SecretKey key = client.drawSecretKey();
  std::mt19937_64 random{set.degree};
};

TEST_P(TfheClient, MultipliesByAKeyExactly) {
  const uint64_t largest = ~uint64_t{0} << (64 - set.modulusBits);
  for (const bool isExtreme : {false, true}) {
    std::vector<uint64_t> polys = randomWords<uint64_t>(set.width(), random);
    std::vector<uint64_t> bits = randomWords<uint64_t>(set.width(), random);
    for (uint32_t i = 0; i < set.width(); ++i) {
      polys[i] = isExtreme ? largest : polys[i] & largest;
      bits[i] = isExtreme ? 1 : bits[i] % 2;
    }
    std::vector<uint64_t> expected(set.degree);
    for (uint32_t at = 0; at < set.width(); at += set.degree)
      addSchoolbookProduct(&bits[at], &polys[at], expected.data(), set.degree);
    for (const CpuKernels *kernels : supportedCpuKernels()) {
      const Fourier fourier(set.degree, *kernels);
      std::vector<uint64_t> actual(set.degree);
      BinaryPolys(set, fourier, std::vector<uint32_t>(bits.begin(), bits.end()))
          .addProduct(polys, actual);
      EXPECT_EQ(actual, expected) << kernels->name;
    }
  }
}

TEST_P(TfheClient, DrawsErrorsOfThePublishedSize) {
  SecretRandom secrets = fixedRandom();
  for (const auto &[noise, bits] :
       {std::pair{set.lweNoise, 32U}, {set.glweNoise, set.modulusBits}}) {
    std::vector<double> errors;
    for (const uint64_t error : ErrorSampler(noise, bits).draw(secrets, 40000))
      errors.push_back(static_cast<double>(static_cast<int64_t>(error)) * 0x1p-64);
    EXPECT_NEAR(meanSquare(errors) / noise.variance(), 1, 0.03);
    EXPECT_NEAR(std::reduce(errors.begin(), errors.end()) / 40000, 0, 0.02 * noise.size);
    if (noise.kind == TorusNoise::Kind::TUniform) {
      EXPECT_LE(std::max(std::ranges::max(errors), -std::ranges::min(errors)), noise.size);
    }
  }
}

TEST(TfheOnACard, IsSaidToBeSlowOnlyWithSlowDoubles) {
  EXPECT_FALSE(describeSlowDoubles("NVIDIA H100", 2));
  EXPECT_THAT(describeSlowDoubles("RTX 4090", 64),
              ::testing::Optional(::testing::HasSubstr("RTX 4090 runs FP64 at 1/64")));
}

TEST_P(TfheClient, DecryptsWhatEitherKeyEncrypts) {
  KeysInMemory publicKey;
  client.makePublicKey(publicKey.sink());
  Client stranger(set, {});
  stranger.usePublicKey(publicKey.source());
  for (Client *sender : {&client, &stranger})
    for (const uint32_t rows : {1U, 77U, set.degree}) {
      const WireBits bits = randomBits(rows);
      const std::vector<uint32_t> record = sender->encrypt(bits);
      EXPECT_EQ(client.decrypt(record, WireLayout::Fresh, rows), bits);
      EXPECT_NE(sender->encrypt(bits)[0], record[0]);
    }
}

TEST_P(TfheClient, HasTheModelsNoiseUnderThePublicKey) {
  // The rows of one record share much of their noise, and so do the records of one key.
  std::vector<double> noise;
  for (int keys = 0; keys < 200; ++keys) {
    KeysInMemory publicKey;
    client.makePublicKey(publicKey.sink());
    client.usePublicKey(publicKey.source());
    std::ranges::copy(
        client.measureNoise(client.encrypt(randomBits(set.degree)), WireLayout::Fresh, set.degree),
        std::back_inserter(noise));
  }
  EXPECT_THAT(meanSquare(noise) / set.freshVariance(),
              ::testing::AllOf(::testing::Gt(0.65), ::testing::Lt(1.1)));
}

TEST_P(TfheClient, RefusesARowAQuarterOfACellFromItsBit) {
  const auto cell = static_cast<uint32_t>((uint64_t{1} << 32) / set.cells);
  const std::span<const uint32_t> glweKey = std::span(key.coefficients).first(set.width());
  auto decrypt = [&](const std::vector<uint32_t> &phases) {
    return client.decrypt(withPhases(phases, glweKey, random), WireLayout::Evaluated,
                          phases.size());
  };
  const uint32_t within = cell / 4 - 1;
  EXPECT_EQ(decrypt({-within, within, cell - within, cell + within}), WireBits({0, 0, 1, 1}));
  const uint32_t beyond = cell / 4 + 1;
  for (const uint32_t phase : {-beyond, beyond, cell - beyond, cell + beyond, 2 * cell, -cell})
    EXPECT_EQ(decrypt({0, phase, cell}), std::nullopt) << phase;
  EXPECT_THAT(
      client.measureNoise(withPhases({-3U, cell + 5}, glweKey, random), WireLayout::Evaluated, 2),
      ::testing::ElementsAre(-3 * 0x1p-32, 5 * 0x1p-32));
}

TEST_P(TfheClient, RefusesWordsThatAreNoKey) {
  SecretKey notBinary = key;
  notBinary.coefficients.back() = 2;
  SecretKey heavy = key;
  std::fill_n(heavy.coefficients.begin(), set.width() / 2, 1);
  SecretKey cut = key;
  cut.coefficients.pop_back();
  for (const SecretKey *wrong : {&notBinary, &heavy, &cut})
    EXPECT_THROW(client.useSecretKey(*wrong), Error);
}

INSTANTIATE_TEST_SUITE_P(Tfhe, TfheClient, ::testing::ValuesIn(allTfheParameters()),
                         [](const auto &info) { return "m" + std::to_string(info.param->ring()); });

TEST(TfheSizes, AreThoseThatTheCompilerPredicts) {
  for (const TfheParameters &set : tfheParameterSets()) {
    const GateParameters parameters{GateSchemeKind::Tfhe, set.ring(), 9};
    Client client(set, fixedRandom());
    const SecretKey key = client.drawSecretKey();
    EXPECT_EQ(key.coefficients.size(), parameters.secretKeyWords());
    client.useSecretKey(key);
    uint64_t words = 0;
    const RecordSink count = [&](std::span<const uint32_t> record) { words += record.size(); };
    client.makePublicKey(count);
    EXPECT_EQ(std::exchange(words, 0), parameters.publicKeyWords());
    client.makeEvalKey(count);
    EXPECT_EQ(words, parameters.evalKeyWords());
    EXPECT_EQ(client.encrypt(WireBits(7)).size(), parameters.recordWords(WireLayout::Fresh, 7));
  }
}

} // namespace
} // namespace ringsmith::testing
