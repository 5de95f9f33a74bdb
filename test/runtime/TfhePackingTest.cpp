// Packed results: their bits, their size, their noise, and their way back into wires.
#include "runtime/common/params/TorusPacking.h"
#include "runtime/rlwe/KeysInMemory.h"
#include "runtime/schemes/tfhe/OnEngine.h"
#include "test/runtime/support/Schoolbook.h"
#include "test/runtime/support/TfheEngines.h"

#include <gmock/gmock.h>
#include <numeric>

namespace ringsmith::testing {
namespace {

using namespace tfhe;

class TfhePacking : public OnTfheEngines {
protected:
  /// More than one part, with wires that straddle records, and a last record that is short.
  static constexpr uint32_t kWires = 7;
  static constexpr uint32_t kRows = 111;

  void open() {
    scheme = gatesOn(engine, withSteps(set, 2 * kGroupBits), fixedRandom());
    key = scheme->drawSecretKey();
    scheme->useSecretKey(key);
    KeysInMemory keys;
    scheme->makePublicKey(keys.sink());
    scheme->makeEvalKey(keys.sink());
    const RecordSource source = keys.source();
    scheme->usePublicKey(source);
    scheme->useEvalKey(source);
    scheme->reserve({.wires = 2 * kWires, .gates = 1, .rows = kRows + 1, .table = {}});
    for (uint32_t wire = 0; wire < kWires; ++wire) {
      for (uint32_t row = 0; row < kRows; ++row)
        bits[wire].push_back(random() % 2);
      scheme->load(wire, scheme->encrypt(bits[wire]), WireLayout::Fresh, kRows);
    }
  }

  std::vector<std::vector<uint32_t>> packAndSplit(double flood) {
    std::vector<std::vector<uint32_t>> wires(kWires);
    scheme->encryptZeros(wires, kRows, flood);
    std::vector<uint32_t> outputs(kWires);
    std::iota(outputs.begin(), outputs.end(), 0);
    const std::vector<PackedRecord> records = scheme->pack(outputs, kRows, wires);
    EXPECT_THAT(records, ::testing::ElementsAre(::testing::SizeIs(1664), ::testing::SizeIs(1664),
                                                ::testing::SizeIs(1664), ::testing::SizeIs(1417)));
    PackedWires stream(kWires, kRows, [next = records.begin()](PackedRecord &record) mutable {
      EXPECT_EQ(record.size(), next->size());
      record = *next++;
    });
    for (std::vector<uint32_t> &wire : wires)
      wire = stream.next();
    return wires;
  }

  [[nodiscard]] std::span<const uint32_t> packingKey() const {
    return std::span(key.coefficients).last(packing::kWidth);
  }

  std::unique_ptr<GateScheme> scheme;
  SecretKey key;
  std::array<WireBits, kWires> bits;
  std::mt19937_64 random{set.degree};
};

TEST_P(TfhePacking, GivesHalfATurnForEachBitWithTheModelsNoise) {
  open();
  const auto wires = packAndSplit(0);
  std::vector<double> noise;
  for (uint32_t wire = 0; wire < kWires; ++wire)
    for (uint32_t row = 0; row < kRows; ++row)
      noise.push_back(
          torusDistance(uint32_t{bits[wire][row]} << 31,
                        schoolbookPhase(&wires[wire][row * (packing::kWidth + 1)], packingKey())));
  // A binary key's mean gives the bits of one record much of their noise in common.
  EXPECT_THAT(meanSquare(noise) / packing::variance(set),
              ::testing::AllOf(::testing::Gt(0.55), ::testing::Lt(1.6)));
}

TEST_P(TfhePacking, SurvivesTheWidestFloodAndComesBackAsWires) {
  open();
  const auto wires = packAndSplit(1 / (4.0 * set.cells));
  for (uint32_t wire = 0; wire < kWires; ++wire) {
    EXPECT_EQ(scheme->decrypt(wires[wire], WireLayout::Packed, kRows), bits[wire]);
    EXPECT_GT(std::ranges::max(scheme->measurePackedNoise(wires[wire], kRows)), 0.1);
    scheme->load(kWires + wire, wires[wire], WireLayout::Packed, kRows);
  }
  for (uint32_t wire = 0; wire < kWires; ++wire)
    EXPECT_EQ(scheme->decrypt(scheme->store(kWires + wire, kRows), WireLayout::Evaluated, kRows),
              bits[wire]);
}

TEST_P(TfhePacking, LeavesAWireWithItsLastLoad) {
  open();
  const auto wires = packAndSplit(0);
  for (uint32_t wire = 1; wire < 4; ++wire)
    scheme->load(0, wires[wire], WireLayout::Packed, kRows);
  EXPECT_EQ(scheme->decrypt(scheme->store(0, kRows), WireLayout::Evaluated, kRows), bits[3]);
}

TEST_P(TfhePacking, RefusesARowThreeSixteenthsFromItsBit) {
  open();
  const auto decrypt = [&](const std::vector<uint32_t> &phases) {
    return scheme->decrypt(withPhases(phases, packingKey(), random), WireLayout::Packed,
                           phases.size());
  };
  EXPECT_EQ(decrypt({0xd0000001, 0x2fffffff, 0x50000001, 0xafffffff}), WireBits({0, 0, 1, 1}));
  for (const uint32_t phase : {0xcfffffffU, 0x30000001U, 0x4fffffffU, 0xb0000001U})
    EXPECT_EQ(decrypt({0, phase}), std::nullopt) << phase;
}

INSTANTIATE_TEST_SUITE_P(Tfhe, TfhePacking,
                         ::testing::Combine(::testing::Values("cpu", "cuda"),
                                            ::testing::Values(findTfheParameters(516),
                                                              findTfheParameters(4100))),
                         OnTfheEngines::name);

} // namespace
} // namespace ringsmith::testing
