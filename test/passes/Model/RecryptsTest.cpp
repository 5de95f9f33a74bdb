// The placement of recrypts, against the netlist and against noise that is tracked in logarithms.
#include "passes/Model/gates/Choice.h"
#include "passes/Model/gates/SecretPart.h"
#include "runtime/common/params/GentryHalevi.h"

#include <cmath>
#include <gtest/gtest.h>
#include <random>

namespace ringsmith::gates {
namespace {

using Kind = Gate::Kind;
constexpr GateSchemeKind kScheme = GateSchemeKind::GentryHalevi;

Netlist deepNetlist(std::mt19937 &random) {
  Netlist netlist{.inputs = 6, .gates = {}, .outputs = {}};
  const auto pick = [&](uint32_t reach) {
    const uint32_t literals = 2 * (netlist.inputs + netlist.gates.size());
    return static_cast<Netlist::Literal>(literals + 1 - random() % std::min(literals, reach));
  };
  for (int gate = 0; gate < 400; ++gate) {
    const Netlist::Literal lhs = pick(6);
    netlist.addGate(random() % 2 == 0 ? Netlist::Kind::And : Netlist::Kind::Xor, lhs, pick(40));
  }
  for (int output = 0; output < 20; ++output)
    netlist.outputs.push_back(pick(600));
  return netlist;
}

/// For 64 rows at once. Fails the test where noise could overflow.
std::vector<uint64_t> evaluateGates(const GateProgram &program, const gentry_halevi::Set &set,
                                    std::vector<uint64_t> wires) {
  const double radius = std::log2(set.radius());
  std::vector<double> bits(wires.size(), std::log2(2 * set.dimension + 1));
  for (const Gate &gate : program.gates) {
    const Wire lhs = gate.operands.front(), rhs = gate.operands.back();
    if (gate.kind == Kind::Recrypt) {
      EXPECT_LT(bits[lhs], radius - 5);
      wires.push_back(wires[lhs]);
      bits.push_back(std::log2(set.recryptSize()));
    } else if (gate.kind == Kind::And) {
      wires.push_back(wires[lhs] & wires[rhs]);
      bits.push_back(bits[lhs] + bits[rhs]);
    } else {
      const bool isNot = gate.kind == Kind::Not;
      wires.push_back(isNot ? ~wires[lhs] : wires[lhs] ^ wires[rhs]);
      bits.push_back(std::log2(std::exp2(bits[lhs]) + std::exp2(isNot ? 0 : bits[rhs])));
    }
  }
  std::vector<uint64_t> outputs;
  for (const Wire output : program.outputs) {
    EXPECT_LE(bits[output], radius - 32);
    outputs.push_back(wires[output]);
  }
  return outputs;
}

TEST(Recrypts, EveryProposalEqualsTheNetlistAndIsSafe) {
  uint64_t recrypts = 0;
  for (uint32_t seed = 0; seed < 30; ++seed)
    for (const gentry_halevi::Set &set : gentry_halevi::allSets()) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", " + std::to_string(set.dimension));
      std::mt19937 random(seed);
      const Netlist netlist = deepNetlist(random);
      const SecretPart part = findSecretPart(netlist, std::vector<bool>(netlist.inputs));
      std::vector<uint64_t> inputs(netlist.inputs);
      std::ranges::generate(inputs, std::mt19937_64(seed));
      std::vector<uint64_t> sources = inputs;
      sources.resize(part.netlist.inputs); // The only public one is the constant 0.

      const bool fold = seed % 10 != 0;
      const auto programs =
          makeGateModel({kScheme, set.dimension, 1})->map(part.netlist, 2048, Folding{fold});
      ASSERT_EQ(programs.size(), fold ? 2 : 1);
      for (const GateProgram &program : programs) {
        EXPECT_EQ(evaluateGates(program, set, sources), netlist.evaluate(inputs));
        recrypts += fold ? program.refreshes() : 0;
      }
    }
  EXPECT_GT(recrypts, 1000);
}

TEST(Recrypts, EverySetMultipliesARecryptedWireByASumOfThree) {
  for (const gentry_halevi::Set &set : gentry_halevi::allSets())
    EXPECT_LT(3 * std::pow(set.recryptSize(), 2), set.radius() / 32) << set.dimension;
}

Netlist productOf(uint32_t factors) {
  Netlist netlist{.inputs = factors, .gates = {}, .outputs = {Netlist::input(0)}};
  for (uint32_t factor = 1; factor < factors; ++factor)
    netlist.outputs[0] =
        netlist.addGate(Netlist::Kind::And, netlist.outputs[0], Netlist::input(factor));
  return netlist;
}

TEST(Recrypts, ComeOnlyWhenNoiseNeedsThem) {
  // A fresh wire has 12 bits of noise, and an output may have 354.
  EXPECT_EQ(chooseMapping(productOf(29), {kScheme, 0, 1})->program.refreshes(), 0);
  EXPECT_EQ(chooseMapping(productOf(30), {kScheme, 0, 1})->program.refreshes(), 1);
}

TEST(Recrypts, TheCheckNamesTheFirstWireThatOverflows) {
  GateProgram program(1);
  for (Wire wire = 0; wire < 12; ++wire)
    program.add({Kind::And, {wire, wire}});
  program.outputs.push_back(program.add({Kind::Recrypt, {12}}));
  const Noise noise = makeGateModel({kScheme, 2048, 1})->analyze(program, 1);
  EXPECT_EQ(noise.log2Failure, 0);
  EXPECT_EQ(noise.weakest, 5); // 12 bits, doubled five times, pass 381.
}

} // namespace
} // namespace ringsmith::gates
