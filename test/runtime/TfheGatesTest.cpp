// Gates and table look-ups, against their definitions in the ABI and in TableLookup.h.
#include "bench/RandomGates.h"
#include "runtime/common/support/Error.h"
#include "runtime/rlwe/KeysInMemory.h"
#include "runtime/schemes/tfhe/OnEngine.h"
#include "runtime/schemes/tfhe/Tfhe.h"
#include "test/runtime/support/Schoolbook.h"
#include "test/runtime/support/TfheEngines.h"

#include <gmock/gmock.h>

namespace ringsmith::testing {
namespace {

using namespace tfhe;

void giveKeys(GateScheme &scheme) {
  scheme.useSecretKey(scheme.drawSecretKey());
  KeysInMemory keys;
  scheme.makeEvalKey(keys.sink());
  scheme.useEvalKey(keys.source());
}

std::optional<WireBits> bitsOf(GateScheme &scheme, uint32_t wire, uint32_t rows) {
  return scheme.decrypt(scheme.store(wire, rows), WireLayout::Evaluated, rows);
}

/// Runs each of `rounds` on the results of the one before, and checks every result.
void checkRounds(GateScheme &scheme, RandomGates &gates, uint32_t rounds) {
  gates.load(scheme);
  for (uint32_t round = 0; round < rounds; ++round) {
    scheme.launch(gates.advance(), gates.rows());
    for (const uint32_t wire : gates.results())
      ASSERT_EQ(bitsOf(scheme, wire, gates.rows()), gates.bits(wire)) << "round " << round;
  }
}

auto refuses(const std::string &reason) {
  return ::testing::ThrowsMessage<Error>(::testing::HasSubstr(reason));
}

class TfheGates : public OnTfheEngines {
protected:
  const TfheParameters small = withSteps(set, set.isMultiBit ? 3 * kGroupBits : 5);
  std::mt19937_64 random{set.degree};
};

TEST_P(TfheGates, GiveTheirTablesBitInEveryCell) {
  const auto scheme = gatesOn(engine, small, fixedRandom());
  giveKeys(*scheme);
  for (const uint32_t results : {1, 3}) {
    RandomGates gates(set.cells, {.gates = set.cells, .results = results, .rows = 3});
    GateRoom room = gates.room();
    room.rows += 2;
    scheme->reserve(room);
    inEachShape([&] { checkRounds(*scheme, gates, 2); });
  }
}

TEST_P(TfheGates, ComplementFreshClearAndStoredWires) {
  const auto scheme = gatesOn(engine, small, fixedRandom());
  scheme->useSecretKey(scheme->drawSecretKey());
  const std::vector<uint32_t> table{99, 3, 7, 5, 0, 3, 2, 5, 1, 4};
  scheme->reserve({.wires = 6, .gates = 3, .rows = 5, .table = table});
  scheme->load(0, scheme->encrypt({0, 1, 1, 0}), WireLayout::Fresh, 4);
  scheme->loadClear(1, {1, 1, 0, 0});
  scheme->load(2, scheme->store(0, 4), WireLayout::Evaluated, 4);
  scheme->launch({1, 3, RS_GATE_NOT}, 4);
  EXPECT_EQ(bitsOf(*scheme, 3, 4), WireBits({1, 0, 0, 1}));
  EXPECT_EQ(bitsOf(*scheme, 4, 4), WireBits({0, 0, 1, 1}));
  EXPECT_EQ(bitsOf(*scheme, 5, 4), WireBits({1, 0, 0, 1}));
}

TEST_P(TfheGates, LookUpATableFromATernaryKey) {
  constexpr uint32_t kCells = 32;
  const uint32_t dimension = set.width();
  std::vector<uint32_t> source = randomWords<uint32_t>(dimension, random);
  for (uint32_t &word : source)
    word = word % 3 - 1;
  // Less room than there are ciphertexts, so that they go in parts.
  const auto lookup = lookupOn(engine, small, dimension, set.keySwitch, 20, fixedRandom());
  KeysInMemory keys;
  const SecretVector<uint32_t> glweKey = lookup->makeKeys(source, keys.sink());
  lookup->useKeys(keys.source());

  const auto values = randomWords<uint32_t>(kCells / 2, random);
  std::vector<uint32_t> table(set.degree);
  for (uint32_t i = 0; i < set.degree; ++i)
    table[i] = values[i * values.size() / set.degree];
  std::vector<uint32_t> phases(kCells);
  for (uint32_t cell = 0; cell < kCells; ++cell)
    phases[cell] = (2 * cell + 1) << 26;

  const auto from = upload(withPhases(phases, source, random));
  const auto switched = engine->allocateArray<uint32_t>(kCells * (small.lweDimension + 1));
  const auto to = engine->allocateArray<uint32_t>(kCells * (set.width() + 1));
  lookup->switchKeys(from.get(), switched.get(), kCells);
  lookup->rotate(switched.get(), table, to.get(), kCells);
  const std::vector<uint32_t> results = download(to.get(), kCells * (set.width() + 1));
  for (uint32_t cell = 0; cell < kCells; ++cell)
    EXPECT_NEAR(torusDistance(cell < kCells / 2 ? values[cell] : -values[cell - kCells / 2],
                              schoolbookPhase(&results[cell * (set.width() + 1)], glweKey)),
                0, 8 * std::sqrt(small.rotationVariance()))
        << "cell " << cell;
}

INSTANTIATE_TEST_SUITE_P(Tfhe, TfheGates,
                         ::testing::Combine(::testing::Values("cpu", "cuda"),
                                            ::testing::ValuesIn(allTfheParameters())),
                         OnTfheEngines::name);
// To emulate a published set's whole key switch would take a minute.
INSTANTIATE_TEST_SUITE_P(TfheToy, TfheGates,
                         ::testing::Values(DeviceAndSet{"emulated", findTfheParameters(512)},
                                           DeviceAndSet{"emulated", findTfheParameters(516)}),
                         OnTfheEngines::name);

using TfheSharedRotation = OnTfheEngines;

TEST_P(TfheSharedRotation, GivesAResultAtMostOneSamplesNoiseForEachChange) {
  constexpr uint32_t kRows = 256;
  const TfheParameters small = withSteps(set, 32);
  const auto scheme = gatesOn(engine, small, fixedRandom());
  giveKeys(*scheme);
  // Wire 1 changes only at the start of a half turn, and wire 2 at the start of every cell but
  // that.
  const uint32_t half = set.cells / 2;
  const std::vector<uint32_t> table{1, 1, 2, 1, 0, 1, 1, 0, 2, 0x5555 & ((1U << half) - 1)};
  scheme->reserve({.wires = 3, .gates = 1, .rows = kRows, .table = table});
  scheme->load(0, scheme->encrypt(WireBits(kRows)), WireLayout::Fresh, kRows);
  scheme->launch({0, 1, RS_GATE_BOOTSTRAP}, kRows);
  for (const auto &[wire, changes] : {std::pair{1U, 1U}, {2U, half - 1}})
    EXPECT_THAT(meanSquare(scheme->measureNoise(scheme->store(wire, kRows), kRows)) /
                    (changes * small.rotationVariance()),
                ::testing::AllOf(::testing::Gt(0.25), ::testing::Lt(1.5)))
        << changes << " changes";
}

INSTANTIATE_TEST_SUITE_P(Tfhe, TfheSharedRotation,
                         ::testing::Combine(::testing::Values("cpu", "cuda"),
                                            ::testing::ValuesIn(allTfheParameters())),
                         OnTfheEngines::name);

using TfheOpened = OnTfheEngines;

TEST_P(TfheOpened, RunsTheWholeSetWithinThePredictedMemory) {
  // On the toy set, and on any GPU, more than one part.
  const uint32_t rows = device == "cuda" || set.securityBits == 0 ? 250 : 1;
  const GateParameters parameters{GateSchemeKind::Tfhe, set.ring(), rows};
  const auto scheme = open(parameters, device == "cuda", fixedRandom());
  giveKeys(*scheme);
  RandomGates gates(set.cells, {.gates = 18, .results = 2, .rows = rows});
  const GateRoom room = gates.room();
  scheme->reserve(room);
  checkRounds(*scheme, gates, 2);
  const uint64_t predicted = parameters.peakBytes(room.wires, room.gates);
  EXPECT_LE(scheme->device().peakBytes(), predicted);
  const size_t unusedRing = set.isMultiBit && device == "cpu" ? kRingBundles : 0;
  EXPECT_GE(scheme->device().peakBytes() + unusedRing * ggswDoubles(set) * sizeof(double) +
                (3 << 20),
            predicted);
}

INSTANTIATE_TEST_SUITE_P(
    Tfhe, TfheOpened,
    ::testing::Combine(::testing::Values("cpu", "cuda"),
                       ::testing::Values(findTfheParameters(512), findTfheParameters(2048),
                                         findTfheParameters(4096), findTfheParameters(516),
                                         findTfheParameters(4100))),
    OnTfheEngines::name);

TEST(TfheMisuse, IsRefusedWithItsCause) {
  EXPECT_THAT([] { open({GateSchemeKind::Tfhe, 1024, 1}, false, {}); },
              refuses("its rings are 2048, 4096, 4100, 512, 516"));
  EXPECT_THAT([] { open({GateSchemeKind::Tfhe, 512, 257}, false, {}); }, refuses("1 to 256 rows"));

  const auto scheme = open({GateSchemeKind::Tfhe, 512, 2}, false, {});
  const RandomGates gates(32, {.gates = 1, .results = 1, .rows = 2});
  scheme->reserve(gates.room());
  EXPECT_THAT([&] { std::ignore = scheme->encrypt({1}); }, refuses("needs the secret key"));
  EXPECT_THAT([&] { scheme->launch({0, 1, RS_GATE_BOOTSTRAP}, 2); }, refuses("evaluation key"));
  EXPECT_THAT([&] { scheme->launch({0, 1, 2}, 2); }, refuses("no gate of kind 2"));
  EXPECT_THAT([&] { scheme->launch({0, 1, RS_GATE_NOT}, 3); },
              refuses("3 rows, but has room for 2"));
  EXPECT_THAT([&] { scheme->loadClear(2, {1}); }, refuses("3 wires, but has room for 2"));
  EXPECT_THAT([&] { scheme->load(0, std::vector<uint32_t>(257), WireLayout::Fresh, 2); },
              refuses("has 258 words, not 257"));

  const TfheParameters &toy = *findTfheParameters(512);
  EXPECT_THAT([&] { openTableLookup(toy, 256, {9, 2}, 1, false, {}); }, refuses("2 digits of 9"));
  const auto lookup = openTableLookup(toy, 256, toy.keySwitch, 1, false, {});
  EXPECT_THAT([&] { lookup->makeKeys(std::vector<uint32_t>(3), {}); }, refuses("3 words, not 256"));
  EXPECT_THAT([&] { lookup->rotate(nullptr, {}, nullptr, 0); }, refuses("0 entries"));
}

} // namespace
} // namespace ringsmith::testing
