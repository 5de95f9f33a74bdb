// Every rewrite, on seeded random circuits that are small enough to compare on all inputs.
#include "passes/Model/logic/Balance.h"
#include "passes/Model/logic/Chains.h"
#include "passes/Model/logic/Collapse.h"
#include "passes/Model/logic/Compressors.h"
#include "passes/Model/logic/Equivalence.h"
#include "passes/Model/logic/Resubstitute.h"
#include "passes/Model/logic/Search.h"
#include "passes/Model/logic/Sums.h"

#include <gtest/gtest.h>
#include <random>

namespace ringsmith::logic {
namespace {

using enum Netlist::Kind;
using Verdict = Comparison::Verdict;

constexpr uint32_t kInputs = 10;
constexpr std::chrono::seconds kAmpleTime(3600);

std::vector<uint64_t> truthTable(const Netlist &netlist) {
  std::vector<uint64_t> table;
  std::vector<uint64_t> inputs(netlist.inputs);
  for (unsigned start = 0; start < 1U << netlist.inputs; start += 64) {
    for (unsigned input = 0; input < netlist.inputs; ++input)
      inputs[input] = input < kMaxLeaves ? kVariables[input] : withSign(0, start >> input);
    std::ranges::copy(netlist.evaluate(inputs), std::back_inserter(table));
  }
  return table;
}

Netlist withInputs(uint32_t inputs) { return {.inputs = inputs, .gates = {}, .outputs = {}}; }

/// Operands are often recent gates, which makes long paths.
Netlist randomGates(uint32_t seed) {
  std::mt19937 random(seed);
  Netlist netlist = withInputs(kInputs);
  const auto pick = [&](uint32_t reach) -> Literal {
    const uint32_t literals = 2 * (1 + kInputs + netlist.gates.size());
    return literals - 1 - random() % std::min(reach, literals);
  };
  for (unsigned gates = 5 + random() % 80; gates > 0; --gates) {
    const Literal lhs = pick(6);
    const Literal rhs = random() % 2 == 0 ? pick(1000) : 2 + random() % (2 * kInputs);
    netlist.addGate(random() % 2 == 0 ? And : Xor, lhs, rhs);
  }
  for (const uint32_t reach : {2, 10, 40, 1000})
    netlist.outputs.push_back(pick(reach));
  return netlist;
}

/// Columns of adders that wrap around at the top, with some wires negated, reused or exposed.
Netlist randomAdders(uint32_t seed) {
  std::mt19937 random(seed);
  Netlist netlist = withInputs(kInputs);
  std::vector<Literal> seen(kInputs);
  for (uint32_t input = 0; input < kInputs; ++input)
    seen[input] = Netlist::input(input);
  const auto rarely = [&] { return seed % 2 == 0 && random() % 12 == 0; };
  std::vector<Literal> bits;
  for (unsigned column = 0; column < 5; ++column) {
    for (unsigned fresh = 1 + random() % 3; fresh > 0; --fresh) {
      const Literal lhs = seen[random() % (rarely() ? seen.size() : kInputs)];
      bits.push_back(netlist.addGate(And, lhs, 2 + random() % (2 * kInputs)) ^ (random() % 2));
    }
    const auto take = [&] {
      std::swap(bits[random() % bits.size()], bits.back());
      seen.push_back(bits.back());
      bits.pop_back();
      if (rarely())
        netlist.outputs.push_back(seen.back());
      return seen.back() ^ (rarely() ? 1 : 0);
    };
    std::vector<Literal> carries;
    while (bits.size() > 1) {
      const Literal a = take();
      const Literal b = take();
      const Literal c = bits.empty() ? random() % 2 : take();
      const Literal differ = netlist.addGate(Xor, a, b);
      bits.push_back(netlist.addGate(Xor, differ, c));
      carries.push_back(
          netlist.addGate(Xor, a, netlist.addGate(And, differ, netlist.addGate(Xor, a, c))));
    }
    netlist.outputs.push_back(bits.front());
    bits = carries;
  }
  Literal top = 0;
  for (const Literal bit : bits)
    top = netlist.addGate(Xor, top, bit);
  netlist.outputs.push_back(top);
  return netlist;
}

Netlist randomCircuit(uint32_t seed) {
  return seed % 3 == 0 ? randomAdders(seed) : randomGates(seed);
}

/// Many gates on few recent ones, so that many nodes are equal.
Netlist denseGates(uint32_t seed) {
  constexpr uint32_t kGates = 300;
  std::mt19937 random(seed);
  Netlist netlist = withInputs(kInputs);
  const auto pick = [&]() -> Literal {
    const uint32_t literals = 2 * (1 + kInputs + netlist.gates.size());
    return literals - 1 - random() % std::min(40U, literals);
  };
  while (netlist.gates.size() < kGates) {
    const Literal lhs = pick();
    const Literal rhs = pick();
    netlist.addGate(random() % 2 == 0 ? And : Xor, lhs, rhs);
  }
  for (uint32_t gate = 0; gate < kGates; gate += 4)
    netlist.outputs.push_back(2 * (1 + kInputs + gate));
  return netlist;
}

Netlist andOfAll(uint32_t inputs) {
  Netlist netlist = withInputs(inputs);
  Literal all = 1;
  for (uint32_t input = 0; input < inputs; ++input)
    all = netlist.addGate(And, all, Netlist::input(input) ^ (input % 3 == 0 ? 1 : 0));
  netlist.outputs = {all};
  return netlist;
}

TEST(Logic, EachRewriteKeepsTheFunction) {
  Recipes recipes;
  for (uint32_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const Netlist netlist = randomCircuit(seed);
    const Graph graph = Graph(netlist).swept();
    const uint32_t depth = graph.depth();
    const std::vector<uint64_t> expected = truthTable(netlist);
    for (const Graph &noDeeper :
         {balance(graph, recipes, {depth}), balance(graph, recipes, {0}),
          balance(graph, recipes, {0, true}), resubstitute(graph, depth, seed), shareSums(graph),
          mergeEqualNodes(graph)}) {
      ASSERT_EQ(truthTable(noDeeper.toNetlist()), expected);
      EXPECT_LE(noDeeper.depth(), depth);
    }
    ASSERT_EQ(truthTable(rebuildChains(graph, recipes).toNetlist()), expected);
    const Graph collapsed = collapse(graph, seed, SIZE_MAX).value();
    ASSERT_EQ(truthTable(collapsed.toNetlist()), expected);
    EXPECT_LE(collapsed.depth(), 4U);
  }
}

TEST(Logic, ResubstitutionKeepsTheFunctionWhereNodesDieAndComeBack) {
  for (uint32_t seed = 0; seed < 1000; ++seed) {
    const Netlist netlist = denseGates(seed);
    const Graph graph = Graph(netlist).swept();
    ASSERT_EQ(truthTable(resubstitute(graph, graph.depth(), seed).toNetlist()), truthTable(netlist))
        << seed;
  }
}

TEST(Logic, NetworksOfAddersKeepTheFunction) {
  unsigned shallower = 0;
  for (uint32_t seed = 0; seed < 5000; ++seed) {
    const Netlist netlist = randomAdders(seed);
    const Graph graph = Graph(netlist).swept();
    const Graph rebuilt = rebuildAdderNetworks(graph);
    ASSERT_EQ(truthTable(rebuilt.toNetlist()), truthTable(netlist)) << seed;
    shallower += rebuilt.depth() < graph.depth() ? 1 : 0;
  }
  EXPECT_GT(shallower, 500U) << "too few networks were rebuilt to test much";
}

TEST(Logic, TheSearchKeepsTheFunction) {
  for (uint32_t seed = 0; seed < 20; ++seed) {
    const Netlist netlist = randomCircuit(seed);
    for (const Graph &graph :
         searchCircuits(netlist, seed % 2 == 0 ? Objective::Time : Objective::Depth).circuits)
      ASSERT_EQ(truthTable(graph.toNetlist()), truthTable(netlist)) << seed;
  }
}

TEST(Logic, AChainOfAndsBecomesATree) {
  Recipes recipes;
  EXPECT_EQ(rebuildChains(Graph(andOfAll(1024)), recipes).depth(), 10U);
}

TEST(Equivalence, TheProofAgreesWithTruthTablesOnDamagedRewrites) {
  Recipes recipes;
  unsigned caught = 0;
  for (uint32_t seed = 0; seed < 200; ++seed) {
    const Netlist netlist = randomCircuit(seed);
    Netlist rewritten = balance(Graph(netlist).swept(), recipes, {0}).toNetlist();
    ASSERT_EQ(proveEqual(netlist, rewritten, kAmpleTime).verdict, Verdict::Equal) << seed;
    if (rewritten.gates.empty())
      continue;
    rewritten.gates[seed % rewritten.gates.size()].lhs ^= 1;
    const bool differs = truthTable(rewritten) != truthTable(netlist);
    ASSERT_EQ(proveEqual(netlist, rewritten, kAmpleTime).verdict,
              differs ? Verdict::Different : Verdict::Equal)
        << seed;
    caught += compareOnRandomRows(netlist, rewritten).verdict == Verdict::Different ? 1 : 0;
  }
  EXPECT_GT(caught, 150U);
}

TEST(Equivalence, TheProofFindsTheOneWrongRowThatRandomRowsMiss) {
  Netlist wrong = withInputs(90);
  wrong.outputs = {0};
  EXPECT_EQ(compareOnRandomRows(andOfAll(90), wrong).verdict, Verdict::Unknown);
  const Comparison proof = proveEqual(andOfAll(90), wrong, kAmpleTime);
  EXPECT_EQ(proof.verdict, Verdict::Different);
  std::string row;
  while (row.size() < 90)
    row += "011";
  EXPECT_EQ(proof.inputs, row);
}

} // namespace
} // namespace ringsmith::logic
