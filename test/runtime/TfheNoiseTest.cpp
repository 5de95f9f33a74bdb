// Measured noise against the model, on each whole set. Too little would be as wrong as too much: it
// would mean that a key lacks its errors.
#include "runtime/rlwe/KeysInMemory.h"
#include "runtime/schemes/tfhe/Bootstrapper.h"
#include "runtime/schemes/tfhe/EvalKeys.h"
#include "runtime/schemes/tfhe/Sampling.h"
#include "test/runtime/support/Schoolbook.h"
#include "test/runtime/support/TfheEngines.h"

namespace ringsmith::testing {
namespace {

using namespace tfhe;

/// The model is a bound with some margin. Six deviations of the estimate are allowed beyond that.
void expectVariance(const char *step, const std::vector<double> &noise, double model) {
  const double ratio = meanSquare(noise) / model;
  const double spread = 1 + 6 * std::sqrt(2.0 / static_cast<double>(noise.size()));
  ::testing::Test::RecordProperty(step, std::to_string(ratio));
  EXPECT_LT(ratio, spread) << step;
  EXPECT_GT(ratio, 0.7 / spread) << step;
}

class TfheNoise : public OnTfheEngines {
protected:
  std::vector<double> noiseOf(const uint32_t *ciphertexts, std::span<const uint32_t> key,
                              const std::vector<uint32_t> &phases) const {
    const std::vector<uint32_t> words = download(ciphertexts, phases.size() * (key.size() + 1));
    std::vector<double> noise(phases.size());
    for (size_t i = 0; i < phases.size(); ++i)
      noise[i] = torusDistance(phases[i], schoolbookPhase(&words[i * (key.size() + 1)], key));
    return noise;
  }

  std::mt19937_64 random{set.degree};
  SecretRandom secrets = fixedRandom();
  const SecretVector<uint32_t> glweKey = drawBinaryKey(secrets, set.width());
  const SecretVector<uint32_t> shortKey = drawBinaryKey(secrets, set.lweDimension);
};

TEST_P(TfheNoise, OfTheKeySwitchAndTheRotationIsTheModels) {
  KeysInMemory keys;
  writeSwitchKey(set, glweKey, set.keySwitch, shortKey, secrets, keys.sink());
  writeRotationKey(set, shortKey, glweKey, secrets, keys.sink());
  Bootstrapper bootstrapper(*engine, set, set.width(), set.keySwitch);
  bootstrapper.useKeys(keys.source());
  const bool isQuick = device == "cuda" || set.securityBits == 0;
  const uint32_t switches = isQuick ? 4096 : 512;
  const uint32_t rotations = isQuick ? 4096 : 160;
  bootstrapper.reserve(switches);

  constexpr uint32_t kQuarter = 1U << 30;
  const std::vector<uint32_t> phases(switches, kQuarter);
  const auto wide = upload(withPhases(phases, glweKey, random));
  const auto switched = engine->allocateArray<uint32_t>(switches * (set.lweDimension + 1));
  bootstrapper.switchKeys(wide.get(), switched.get(), switches);
  expectVariance("key_switch", noiseOf(switched.get(), shortKey, phases), set.keySwitchVariance());

  const std::vector<uint32_t> table(set.degree, kQuarter);
  bootstrapper.rotate(switched.get(), table, wide.get(), rotations);
  expectVariance("rotation", noiseOf(wide.get(), glweKey, std::vector(rotations, kQuarter)),
                 set.rotationVariance());
}

TEST_P(TfheNoise, OfTheModulusSwitchIsTheModels) {
  constexpr uint32_t kCount = 4096;
  const uint32_t words = set.lweDimension + 1;
  const uint32_t droppedBits = 31 - std::countr_zero(set.degree);
  const auto phases = randomWords<uint32_t>(kCount, random);
  const auto from = upload(withPhases(phases, shortKey, random));
  const auto angles = engine->allocateArray<uint32_t>(kCount * words);
  const auto halfErrors = engine->allocateArray<uint32_t>(kCount * kRoundingParts);
  const ModulusSwitch rounding{from.get(), set.lweDimension, droppedBits, angles.get(),
                               halfErrors.get()};
  engine->runWordOp("", RoundMask{rounding}, kCount);
  engine->runWordOp("", RoundBody{rounding}, kCount);

  const std::vector<uint32_t> rounded = download(angles.get(), kCount * words);
  std::vector<double> noise(kCount);
  for (uint32_t i = 0; i < kCount; ++i) {
    const uint32_t entry = schoolbookPhase(&rounded[i * words], shortKey);
    noise[i] = torusDistance(phases[i], (2 * entry + 1) << (droppedBits - 1));
  }
  expectVariance("mod_switch", noise, set.modSwitchVariance());
}

INSTANTIATE_TEST_SUITE_P(Tfhe, TfheNoise,
                         ::testing::Combine(::testing::Values("cpu", "cuda"),
                                            ::testing::ValuesIn(allTfheParameters())),
                         OnTfheEngines::name);

/// The chance that a sum of results with this 2-norm leaves the middle of its cell for another.
double log2Failure(const TfheParameters &set, double norm) {
  const double variance =
      norm * norm * set.rotationVariance() + set.keySwitchVariance() + set.modSwitchVariance();
  return std::log2(std::erfc(0.5 / set.cells / std::sqrt(2 * variance)));
}

TEST(TfheModel, GivesThePublishedFailureOfTheFourBitSet) {
  EXPECT_NEAR(log2Failure(*findTfheParameters(4096), 5), -129, 3);
  EXPECT_LT(log2Failure(*findTfheParameters(512), 5), -126);
}

} // namespace
} // namespace ringsmith::testing
