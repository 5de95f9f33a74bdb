// The mapping onto bootstraps, against the netlist, with `rs_gates` evaluated as its comment says.
#include "passes/Model/gates/Choice.h"
#include "passes/Model/gates/Schedule.h"
#include "passes/Model/gates/SecretPart.h"
#include "passes/Model/gates/tfhe/BootstrapNoise.h"
#include "passes/Model/words/WordGates.h"

#include <cmath>
#include <gtest/gtest.h>
#include <random>

namespace ringsmith::gates {
namespace {

/// Gates read recent nodes, so that cuts meet again.
Netlist randomNetlist(std::mt19937 &random) {
  Netlist netlist{.inputs = 8, .gates = {}, .outputs = {}};
  const auto pick = [&](uint32_t reach) {
    const uint32_t literals = 2 * (netlist.inputs + 1 + netlist.gates.size());
    return static_cast<Netlist::Literal>(literals - 1 - random() % std::min(literals, reach));
  };
  for (int gate = 0; gate < 150; ++gate) {
    const Netlist::Literal lhs = pick(12);
    netlist.addGate(random() % 2 == 0 ? Netlist::Kind::And : Netlist::Kind::Xor, lhs, pick(60));
  }
  for (int output = 0; output < 20; ++output)
    netlist.outputs.push_back(pick(1000));
  return netlist;
}

/// In the places and the order of its launches.
std::vector<int> evaluate(const GateProgram &program, const GateModel &model, int cells,
                          const std::vector<int> &sources) {
  const std::vector<Launch> launches = scheduleLaunches(program, model, 50);
  const Places places = placeWires(program, launches);
  std::vector<int> memory(places.count);
  for (Wire source = 0; source < program.sources; ++source)
    if (places.ofWire[source] != Places::kNone)
      memory[places.ofWire[source]] = sources[source];
  for (const Launch &launch : launches)
    for (const uint32_t position : launch) {
      const Gate &gate = program.gates[position];
      int phase = gate.offset + 64 * cells;
      for (size_t term = 0; term < gate.weights.size(); ++term)
        phase += 2 * gate.weights[term] * memory[places.ofWire[gate.operands[term]]];
      const int cell = phase / 2 % cells;
      for (uint32_t result = 0; result < gate.results(); ++result)
        memory[places.ofWire[gate.firstResult + result]] =
            gate.kind == Gate::Kind::Not
                ? 1 - memory[places.ofWire[gate.operands[0]]]
                : (gate.tables[result] >> cell % (cells / 2) & 1) ^ cell / (cells / 2);
    }
  std::vector<int> outputs;
  outputs.reserve(program.outputs.size());
  for (const Wire output : program.outputs)
    outputs.push_back(memory[places.ofWire[output]]);
  return outputs;
}

void expectEqual(const Netlist &netlist, const SecretPart &part, const GateProgram &program,
                 const GateModel &model, int cells) {
  for (uint32_t row = 0; row < 1U << netlist.inputs; row += 3) {
    std::vector<uint64_t> inputs(netlist.inputs);
    for (uint32_t input = 0; input < netlist.inputs; ++input)
      inputs[input] = row >> input & 1;
    std::vector<int> sources(program.sources); // The only public one is the constant 0.
    std::copy(inputs.begin(), inputs.end(), sources.begin());
    std::vector<int> expected;
    for (const uint64_t word : netlist.evaluate(inputs))
      expected.push_back(static_cast<int>(word & 1));
    ASSERT_EQ(part.secretInputs, netlist.inputs);
    ASSERT_EQ(evaluate(program, model, cells, sources), expected) << "row " << row;
  }
}

TEST(Mapping, EveryProposalEqualsTheNetlistAndIsSafe) {
  for (uint32_t seed = 0; seed < 30; ++seed)
    for (const TfheParameters &set : tfheParameterSets()) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", " + std::string(set.name));
      std::mt19937 random(seed);
      const Netlist netlist = randomNetlist(random);
      const SecretPart part = findSecretPart(netlist, std::vector<bool>(netlist.inputs));
      const auto model = makeGateModel({GateSchemeKind::Tfhe, set.ring(), 1});
      const Folding folding{seed != 0, std::vector(seed % 3 == 1 ? netlist.inputs / 2 : 0, true)};
      const std::vector<GateProgram> programs = model->map(part.netlist, 1, folding);
      ASSERT_FALSE(programs.empty());
      for (const GateProgram &program : programs) {
        expectEqual(netlist, part, program, *model, static_cast<int>(set.cells));
        EXPECT_LE(model->analyze(program, 1).log2Failure, -64);
        for (const Gate &gate : program.gates)
          ASSERT_EQ(model->findFault(gate), "");
      }
    }
}

TEST(Mapping, RippleAdderSharesAndFoldsRotations) {
  constexpr uint32_t kBits = 24;
  Netlist adder{.inputs = 2 * kBits + 1, .gates = {}, .outputs = {}};
  Netlist::Literal carry = Netlist::input(2 * kBits);
  for (uint32_t bit = 0; bit < kBits; ++bit) {
    const auto left = adder.addGate(Netlist::Kind::Xor, Netlist::input(bit), carry);
    const auto right = adder.addGate(Netlist::Kind::Xor, Netlist::input(kBits + bit), carry);
    adder.outputs.push_back(adder.addGate(Netlist::Kind::Xor, left, Netlist::input(kBits + bit)));
    carry =
        adder.addGate(Netlist::Kind::Xor, adder.addGate(Netlist::Kind::And, left, right), carry);
  }
  adder.outputs.push_back(carry);
  EXPECT_LE(chooseMapping(adder, {GateSchemeKind::Tfhe, 0, 2048})->program.refreshes(), kBits / 2);
  // A table takes three bits of each operand, and the carry.
  EXPECT_EQ(chooseMapping(adder, {GateSchemeKind::Tfhe, 0, 1})->program.deepestPath().size(),
            kBits / 3);
}

TEST(Mapping, CountsSevenBitsInOneRotation) {
  NetlistGates builder(7);
  const WordGates::Bits sum =
      WordGates(builder, Carries::Counters).addColumns(3, [](size_t column) {
        WordGates::Bits bits;
        for (uint32_t input = 0; column == 0 && input < 7; ++input)
          bits.push_back(Netlist::input(input));
        return bits;
      });
  const Choice choice = chooseMapping(builder.finish(sum), {GateSchemeKind::Tfhe, 0, 1}).value();
  EXPECT_EQ(choice.program.refreshes(), 1);
  for (unsigned row = 0; row < 128; ++row) {
    std::vector<int> bits(7);
    for (unsigned input = 0; input < 7; ++input)
      bits[input] = static_cast<int>(row >> input & 1);
    const int ones = std::popcount(row);
    EXPECT_EQ(evaluate(choice.program, *makeGateModel(choice.parameters), 32, bits),
              std::vector({ones & 1, ones >> 1 & 1, ones >> 2}));
  }
}

TEST(Schedule, DefersGatesRatherThanStartAWaveForThem) {
  // Two levels of 133 gates, in two waves each or in three for both.
  const auto model = makeGateModel({GateSchemeKind::Tfhe, 4100, 1});
  GateProgram program(133);
  for (Wire wire = 0; wire < 2 * 133; ++wire)
    program.add(model->refresh(wire));
  std::vector<size_t> widths;
  for (const Launch &launch : scheduleLaunches(program, *model, 1))
    widths.push_back(launch.size());
  EXPECT_EQ(widths, std::vector<size_t>({132, 132, 2}));
}

TEST(BootstrapNoise, TheFourBitSetFailsAsPublishedAtTheNormFive) {
  const TfheParameters &set = *findTfheParameters(4096);
  GateProgram program(2);
  program.add({Gate::Kind::Bootstrap, {0, 1}, 0, {3, 4}, 1, {0x5555}});
  // Its authors give 2^-129, for keys of average weight.
  EXPECT_NEAR(boundFailure(program, TorusModel(set), 1).log2Failure, -129, 8);
}

TEST(BootstrapNoise, ResultsOfOneRotationAddInFull) {
  const TorusModel model(*findTfheParameters(4096));
  GateProgram program(1);
  const Wire first = program.add({Gate::Kind::Bootstrap, {0}, 0, {8}, 8, {0xff00, 0x00ff}});
  program.add({Gate::Kind::Bootstrap, {first, first + 1}, 0, {4, 4}, 4, {0x00f0}});
  const BootstrapNoise noise = analyzeBootstraps(program, model);
  const double deviation =
      4 * (std::sqrt(noise.variances[first]) + std::sqrt(noise.variances[first + 1]));
  EXPECT_DOUBLE_EQ(noise.deviations[1], model.deviations(4, deviation * deviation));
}

} // namespace
} // namespace ringsmith::gates
