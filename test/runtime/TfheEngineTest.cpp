// Each engine's key switch and blind rotation against the schoolbook.
#include "runtime/common/support/Error.h"
#include "runtime/rlwe/KeysInMemory.h"
#include "runtime/schemes/tfhe/Bootstrapper.h"
#include "runtime/schemes/tfhe/CheckedEngine.h"
#include "runtime/schemes/tfhe/EvalKeys.h"
#include "runtime/schemes/tfhe/Sampling.h"
#include "runtime/schemes/tfhe/cpu/CpuEngine.h"
#include "test/runtime/support/Schoolbook.h"
#include "test/runtime/support/TfheEngines.h"

#include <gmock/gmock.h>

namespace ringsmith::testing {
namespace {

using namespace tfhe;

class TfheEngine : public OnTfheEngines {
protected:
  std::mt19937_64 random{set.degree};
};

/// The polynomials of every row of a bootstrapping key, from its seed and its one record of bodies.
std::vector<uint64_t> plainRotationKey(const TfheParameters &set, const RecordSource &source) {
  const PublicSeed seed = readSeed(source);
  const uint32_t rows = keyGgsws(set) * ggswRows(set);
  std::vector<uint32_t> bodies(rows * bodyWords(set));
  source(bodies);
  std::vector<uint64_t> key;
  for (uint32_t row = 0; row < rows; ++row) {
    std::ranges::copy(expandGlweMask(set, seed, row), std::back_inserter(key));
    std::ranges::copy(unpackBody(set, &bodies[row * bodyWords(set)]), std::back_inserter(key));
  }
  return key;
}

void schoolbookStep(const TfheParameters &set, const uint64_t *key, uint32_t angle,
                    uint32_t *glwe) {
  const size_t degree = set.degree;
  const size_t words = set.width() + degree;
  std::vector<uint64_t> factor(degree); // X^angle - 1
  factor[angle % degree] = angle < degree ? 1 : -1;
  --factor[0];
  std::vector<uint64_t> sum(words);
  for (size_t poly = 0; poly < words; poly += degree) {
    const std::vector<uint64_t> wide(glwe + poly, glwe + poly + degree);
    std::vector<uint64_t> turned(degree);
    addSchoolbookProduct(factor.data(), wide.data(), turned.data(), degree);
    for (uint32_t level = 0; level < set.bootstrap.levels; ++level, key += words) {
      std::vector<uint64_t> digits(degree);
      for (size_t i = 0; i < degree; ++i)
        digits[i] = schoolbookDigits(turned[i], set.bootstrap)[level];
      for (size_t to = 0; to < words; to += degree)
        addSchoolbookProduct(digits.data(), key + to, &sum[to], degree);
    }
  }
  for (size_t i = 0; i < words; ++i)
    glwe[i] += (sum[i] + (uint64_t{1} << 31)) >> 32;
}

/// The product with the sum of each pattern's ciphertext, times X to the angles of its bits.
void schoolbookGroup(const TfheParameters &set, const uint64_t *key, const uint32_t *angles,
                     uint32_t *glwe) {
  const size_t degree = set.degree;
  std::vector<uint64_t> bundle(4 * degree);
  for (uint32_t pattern = 0; pattern < kPatterns; ++pattern, key += bundle.size()) {
    size_t angle = 0;
    for (uint32_t bit = 0; bit < kGroupBits; ++bit)
      angle += (pattern >> bit & 1) * angles[bit];
    for (size_t i = 0; i < bundle.size(); ++i) {
      const size_t power = i % degree + angle;
      bundle[i / degree * degree + power % degree] += power / degree % 2 == 0 ? key[i] : -key[i];
    }
  }
  std::vector<uint64_t> sum(2 * degree);
  for (size_t row = 0; row < 2; ++row) {
    std::vector<uint64_t> digits(degree);
    const int dropped = 32 - static_cast<int>(set.bootstrap.baseBits);
    for (size_t i = 0; i < degree; ++i) { // `llrint` takes ties to even.
      const int64_t nearest = std::llrint(std::ldexp(glwe[row * degree + i], -dropped));
      digits[i] = static_cast<int32_t>(nearest << dropped) >> dropped;
    }
    for (size_t to = 0; to < sum.size(); to += degree)
      addSchoolbookProduct(digits.data(), &bundle[row * sum.size() + to], &sum[to], degree);
  }
  for (size_t i = 0; i < sum.size(); ++i)
    glwe[i] = (sum[i] + (uint64_t{1} << 31)) >> 32;
}

TEST_P(TfheEngine, SwitchesKeysAsTheSchoolbookDoes) {
  // Several tiles each way, with the last of the ciphertexts and of the columns not full.
  constexpr uint32_t kRows = 5 * kSwitchTile;
  constexpr uint32_t kColumns = 2 * kSwitchTile;
  constexpr uint32_t kWords = kSwitchTile + 7;
  const auto key = randomWords<uint32_t>(kRows * kColumns, random);
  const auto stored = engine->allocateArray<uint32_t>(key.size());
  constexpr uint32_t kFirstPiece = 2 * kSwitchTile * kColumns;
  std::vector<uint32_t> ordered = key;
  engine->orderSwitchRows(std::span(ordered).first(kFirstPiece), kColumns);
  engine->orderSwitchRows(std::span(ordered).subspan(kFirstPiece), kColumns);
  engine->copyBytes(ordered.data(), stored.get(), ordered.size() * sizeof(uint32_t));

  for (const uint32_t count : {1U, kSwitchTile + 19}) {
    const auto digits = randomWords<int8_t>(wholeTiles(count) * kRows, random);
    // One ciphertext more, which must not change.
    std::vector<uint32_t> expected = randomWords<uint32_t>((count + 1) * kWords, random);
    const auto to = upload(expected);
    const auto onDevice = upload(digits);
    engine->switchKeys({onDevice.get(), stored.get(), kRows, kColumns, to.get(), kWords, count});
    for (uint32_t item = 0; item < count; ++item)
      for (uint32_t row = 0; row < kRows; ++row)
        for (uint32_t i = 0; i < kWords; ++i)
          expected[item * kWords + i] -= digits[item * kRows + row] * key[row * kColumns + i];
    EXPECT_EQ(download(to.get(), expected.size()), expected);
  }
}

TEST_P(TfheEngine, RotatesAsTheSchoolbookDoes) {
  if (set.isMultiBit)
    GTEST_SKIP() << "its steps take groups";
  constexpr uint32_t kSteps = 3;
  constexpr uint32_t kCount = 5;
  const TfheParameters small = withSteps(set, kSteps);
  SecretRandom secrets = fixedRandom();
  KeysInMemory keys;
  writeRotationKey(small, std::vector<uint32_t>{1, 0, 1}, drawBinaryKey(secrets, set.width()),
                   secrets, keys.sink());
  const std::vector<uint64_t> key = plainRotationKey(small, keys.source());
  const auto stored = engine->allocateArray<double>(kSteps * ggswDoubles(set));
  readRotationKey(small, keys.source(), *engine, stored.get());

  // Doubles give products with 32-bit keys exactly. With 64-bit keys they do not, and a second step
  // would have other digits, so there each accumulator turns only once.
  const bool isExact = set.modulusBits == 32;
  const std::array<uint32_t, kCount> edges{1, set.degree - 1, set.degree, 2 * set.degree - 1, 333};
  const size_t words = set.width() + set.degree;
  const auto start = randomWords<uint32_t>((kCount + 1) * words, random);
  std::vector<uint32_t> expected = start;
  std::vector<uint32_t> angles(kCount * (kSteps + 1));
  for (uint32_t item = 0; item < kCount; ++item)
    for (uint32_t step = 0; step < kSteps; ++step) {
      uint32_t &angle = angles[item * (kSteps + 1) + step];
      angle = step == item % kSteps ? edges[item] : isExact ? random() % (2 * set.degree) : 0;
      schoolbookStep(set, &key[step * ggswDoubles(set)], angle, &expected[item * words]);
    }

  const auto anglesOnDevice = upload(angles);
  inEachShape([&] {
    const auto accumulators = upload(start);
    engine->rotate({anglesOnDevice.get(), stored.get(), kSteps, accumulators.get(), kCount});
    const std::vector<uint32_t> actual = download(accumulators.get(), start.size());
    std::vector<double> errors(actual.size());
    std::ranges::transform(expected, actual, errors.begin(), torusDistance);
    EXPECT_EQ(meanSquare({errors.end() - words, errors.end()}), 0) << "beyond the last";
    errors.resize(kCount * words);
    EXPECT_LE(meanSquare(errors), isExact ? 0 : set.transformVariance());
  });
}

TEST_P(TfheEngine, TurnsByAGroupAsTheSchoolbookDoes) {
  if (!set.isMultiBit)
    GTEST_SKIP() << "its steps take single bits";
  const TfheParameters small = withSteps(set, kGroupBits);
  SecretRandom secrets = fixedRandom();
  KeysInMemory keys;
  writeRotationKey(small, std::vector<uint32_t>{1, 0, 1, 1}, drawBinaryKey(secrets, set.width()),
                   secrets, keys.sink());
  const std::vector<uint64_t> key = plainRotationKey(small, keys.source());
  const auto stored = engine->allocateArray<double>(kPatterns * ggswDoubles(set));
  readRotationKey(small, keys.source(), *engine, stored.get());

  // The angle N is the pole of the tangent.
  const uint32_t n = set.degree;
  const std::vector<std::array<uint32_t, kGroupBits + 1>> angles{
      {0, 0, 0, 0}, {n, n, n, n}, {1, n - 1, n, 2 * n - 1}, {333, 2, n / 2, 77}, {91, 405, 6, 219}};
  const size_t words = set.width() + set.degree;
  const auto start = randomWords<uint32_t>((angles.size() + 1) * words, random);
  std::vector<uint32_t> expected = start;
  for (size_t item = 0; item < angles.size(); ++item)
    schoolbookGroup(set, key.data(), angles[item].data(), &expected[item * words]);

  const auto anglesOnDevice = upload(angles);
  const auto accumulators = upload(start);
  engine->rotate({anglesOnDevice->data(), stored.get(), kGroupBits, accumulators.get(),
                  static_cast<uint32_t>(angles.size())});
  std::vector<double> errors(start.size());
  std::ranges::transform(expected, download(accumulators.get(), start.size()), errors.begin(),
                         torusDistance);
  EXPECT_EQ(meanSquare({errors.end() - words, errors.end()}), 0) << "beyond the last";
  errors.resize(angles.size() * words);
  RecordProperty("of_model", std::to_string(meanSquare(errors) / set.transformVariance()));
  EXPECT_LE(meanSquare(errors), set.transformVariance());
}

TEST_P(TfheEngine, GivesTheKnownAnswer) { EXPECT_NO_THROW(checkKnownAnswer(*engine, set)); }

INSTANTIATE_TEST_SUITE_P(Tfhe, TfheEngine,
                         ::testing::Combine(::testing::Values("portable", "AVX2", "AVX-512",
                                                              "emulated", "cuda"),
                                            ::testing::ValuesIn(allTfheParameters())),
                         OnTfheEngines::name);

TEST(TfheKnownAnswer, CatchesAnEngineThatComputesSomethingElse) {
  const TfheParameters &set = *findTfheParameters(512);
  TfheParameters other = set;
  --other.bootstrap.baseBits;
  EXPECT_THAT([&] { checkKnownAnswer(*openCpuEngine(other), set); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("wrong answer")));
}

TEST(TfheShapes, TheFastestDependsOnTheBatch) {
  constexpr std::array<LaunchShape, 2> kShapes{{{1, 10}, {2, 16}}};
  EXPECT_EQ(fastestShape(kShapes, 100, 100).together, 1);
  EXPECT_EQ(fastestShape(kShapes, 101, 100).together, 2);
  EXPECT_EQ(fastestShape(kShapes, 201, 100).together, 1); // 30 against 32.
  EXPECT_EQ(kShapes[1].microseconds(401, 100), 48);
}

} // namespace
} // namespace ringsmith::testing
