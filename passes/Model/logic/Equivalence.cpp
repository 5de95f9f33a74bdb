// SAT sweeping (Kuehlmann, 2004): simulation suggests equal nodes, and CaDiCaL proves them from the
// inputs up, so that each proof can build on those before it.
#include "passes/Model/logic/Equivalence.h"

#include "passes/Model/logic/Table.h"

#include "llvm/ADT/SmallVector.h"

#include <cadical.hpp>
#include <random>

namespace ringsmith::logic {
namespace {

using Verdict = Comparison::Verdict;
using Clock = std::chrono::steady_clock;

constexpr unsigned kRandomRounds = 32;

/// 64 rows. Some rounds are mostly zeros or mostly ones, which reach the ends of long chains.
std::vector<uint64_t> randomRows(uint32_t inputs, unsigned round) {
  std::mt19937_64 random(round);
  std::vector<uint64_t> words(inputs);
  for (uint64_t &word : words) {
    word = random();
    for (unsigned thinning = 0; round % 2 == 1 && thinning <= round / 4 % 5; ++thinning)
      word &= random();
    word = withSign(word, round / 2);
  }
  return words;
}

void simulate(const Graph &graph, std::span<const uint64_t> inputs, std::vector<uint64_t> &values) {
  values.assign(graph.size(), 0);
  std::ranges::copy(inputs, values.begin() + 1);
  for (Node node = graph.firstGate(); node < graph.size(); ++node) {
    const uint64_t lhs = withSign(values[graph[node].lhs / 2], graph[node].lhs);
    const uint64_t rhs = withSign(values[graph[node].rhs / 2], graph[node].rhs);
    values[node] = graph[node].isAnd ? lhs & rhs : lhs ^ rhs;
  }
}

/// Answers questions on a growing graph, whose gates it encodes as they are first needed.
class Prover : CaDiCaL::Terminator {
public:
  Prover(const Graph &graph, Clock::time_point deadline) : graph(graph), deadline(deadline) {
    solver.set("quiet", 1);
    solver.set("elim", 0); // Eliminated gates would have to be restored for the next question.
    solver.set("lucky", 0);
    solver.connect_terminator(this);
    solver.reserve(static_cast<int>(graph.firstGate()));
    addClause({1});
  }

  bool terminate() override { return Clock::now() > deadline; }

  /// A negative number of conflicts is no limit.
  Verdict compare(Literal lhs, Literal rhs, int conflicts) {
    constexpr int kSatisfiable = 10;
    constexpr int kUnsatisfiable = 20;
    if (lhs == rhs)
      return Verdict::Equal;
    encode(lhs / 2);
    encode(rhs / 2);
    for (const Literal sign : {0, 1}) {
      solver.assume(toSolver(lhs ^ sign));
      solver.assume(toSolver(rhs ^ sign ^ 1));
      solver.limit("conflicts", conflicts);
      if (const int answer = solver.solve(); answer != kUnsatisfiable)
        return answer == kSatisfiable ? Verdict::Different : Verdict::Unknown;
      addClause({lhs ^ sign ^ 1, rhs ^ sign});
    }
    return Verdict::Equal;
  }

  /// After the verdict Different.
  bool inputValue(uint32_t input) { return solver.val(toSolver(Netlist::input(input))) > 0; }

private:
  static int toSolver(Literal literal) {
    return static_cast<int>(literal / 2 + 1) * (literal % 2 == 1 ? -1 : 1);
  }

  void addClause(std::initializer_list<Literal> clause) {
    for (const Literal literal : clause)
      solver.add(toSolver(literal));
    solver.add(0);
  }

  void encode(Node root) {
    isEncoded.resize(graph.size());
    for (llvm::SmallVector<Node> pending{root}; !pending.empty();) {
      const Node node = pending.pop_back_val();
      if (!graph.isGate(node) || isEncoded[node])
        continue;
      isEncoded[node] = true;
      const Literal a = graph[node].lhs;
      const Literal b = graph[node].rhs;
      const Literal result = 2 * node;
      pending.append({a / 2, b / 2});
      if (graph[node].isAnd) {
        addClause({result ^ 1, a});
        addClause({result ^ 1, b});
        addClause({result, a ^ 1, b ^ 1});
      } else {
        for (const Literal signs : {0, 1, 2, 3})
          addClause({a ^ (signs & 1), b ^ (signs >> 1), result ^ 1 ^ (signs & 1) ^ (signs >> 1)});
      }
    }
  }

  const Graph &graph;
  Clock::time_point deadline;
  CaDiCaL::Solver solver;
  std::vector<bool> isEncoded;
};

struct Effort {
  int conflictsPerCall;
  size_t calls;
  Clock::time_point deadline = Clock::time_point::max();
  /// Whether a node stays as it is, for later ones to merge with, if it beats its equal in depth.
  bool keepsDepth = true;
};

class Sweep {
public:
  Sweep(const Graph &old, Effort effort)
      : rebuild(old), prover(rebuild.graph, effort.deadline), old(old), effort(effort),
        signatures(old.size()), phases(old.size()) {
    std::vector<uint64_t> values;
    for (unsigned round = 0; round < kRandomRounds; ++round) {
      simulate(old, randomRows(old.inputs, round), values);
      for (Node node = 0; node < old.size(); ++node) {
        if (round == 0)
          phases[node] = values[node] & 1;
        signatures[node] = std::rotl(signatures[node], 23) * 0x9e3779b97f4a7c15 +
                           withSign(values[node], phases[node]);
      }
    }
    for (Node node = 0; node < old.size(); ++node) {
      if (old.isGate(node))
        rebuild.copy(node);
      // Halved, to stay clear of the keys that the map reserves.
      if (llvm::SmallVector<Node, 1> &alike = classes[signatures[node] / 2];
          !old.isGate(node) || !merge(node, alike))
        alike.push_back(node);
    }
  }

  Rebuild rebuild;
  Prover prover;

private:
  bool merge(Node node, std::span<const Node> alike) {
    Literal &image = rebuild.images[node];
    for (const Node other : alike) {
      const Literal sign = phases[node] ^ phases[other];
      const Literal candidate = rebuild.images[other] ^ sign;
      if (candidate == image)
        return true;
      if (effort.calls == 0 || prover.terminate())
        return false;
      if ((effort.keepsDepth && rebuild.graph.depthOf(candidate) > rebuild.graph.depthOf(image)) ||
          std::ranges::any_of(refutations, [&](const auto &values) {
            return values[node] != withSign(values[other], sign);
          }))
        continue;
      --effort.calls;
      const Verdict verdict = prover.compare(image, candidate, effort.conflictsPerCall);
      if (verdict == Verdict::Equal)
        image = candidate;
      if (verdict != Verdict::Different)
        return verdict == Verdict::Equal;
      recordRefutation();
    }
    return false;
  }

  /// A row that told two nodes apart spares the calls for others that it tells apart.
  void recordRefutation() {
    constexpr size_t kMostWords = 32;
    if (refuted % 64 == 0 && refutations.size() < kMostWords)
      refutations.emplace_back();
    rows.resize(old.inputs);
    for (uint32_t input = 0; input < old.inputs; ++input)
      rows[input] = rows[input] << 1 | (prover.inputValue(input) ? 1 : 0);
    simulate(old, rows, refutations[refuted++ / 64 % kMostWords]);
  }

  const Graph &old;
  Effort effort;
  std::vector<uint64_t> signatures;
  std::vector<uint8_t> phases;
  llvm::DenseMap<uint64_t, llvm::SmallVector<Node, 1>> classes;
  std::vector<uint64_t> rows;
  std::vector<std::vector<uint64_t>> refutations;
  size_t refuted = 0;
};

/// Both circuits on the same inputs: the outputs of the first, then those of the second.
Graph join(Netlist both, const Netlist &second) {
  const Literal shift = 2 * both.gates.size();
  const auto moved = [&](Literal literal) {
    return literal / 2 > both.inputs ? literal + shift : literal;
  };
  for (const Netlist::Gate &gate : second.gates)
    both.addGate(gate.kind, moved(gate.lhs), moved(gate.rhs));
  for (const Literal output : second.outputs)
    both.outputs.push_back(moved(output));
  return Graph(both).swept();
}

} // namespace

Comparison compareOnRandomRows(const Netlist &first, const Netlist &second) {
  for (unsigned round = 0; round < kRandomRounds; ++round) {
    const std::vector<uint64_t> rows = randomRows(first.inputs, round);
    const std::vector<uint64_t> expected = first.evaluate(rows);
    const std::vector<uint64_t> actual = second.evaluate(rows);
    for (size_t output = 0; output < expected.size(); ++output) {
      if (expected[output] == actual[output])
        continue;
      std::string inputs;
      for (const uint64_t word : rows)
        inputs += "01"[word >> std::countr_zero(expected[output] ^ actual[output]) & 1];
      return {Verdict::Different, output, inputs};
    }
  }
  return {};
}

Comparison proveEqual(const Netlist &first, const Netlist &second, std::chrono::seconds limit) {
  constexpr int kConflictsPerInnerNode = 2000;
  const Graph both = join(first, second);
  Sweep sweep(both, {kConflictsPerInnerNode, SIZE_MAX, Clock::now() + limit, false});
  const size_t outputs = first.outputs.size();
  for (size_t output = 0; output < outputs; ++output) {
    const Verdict verdict = sweep.prover.compare(sweep.rebuild(both.outputs[output]),
                                                 sweep.rebuild(both.outputs[outputs + output]), -1);
    if (verdict == Verdict::Equal)
      continue;
    std::string inputs;
    for (uint32_t input = 0; input < first.inputs && verdict == Verdict::Different; ++input)
      inputs += sweep.prover.inputValue(input) ? '1' : '0';
    return {verdict, output, inputs};
  }
  return {Verdict::Equal, 0, ""};
}

Graph mergeEqualNodes(const Graph &graph) {
  return Sweep(graph, {.conflictsPerCall = 50, .calls = 300}).rebuild.finish();
}

} // namespace ringsmith::logic
