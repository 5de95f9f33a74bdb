#include "passes/Model/gates/tfhe/Counters.h"

#include <map>
#include <set>

namespace ringsmith::gates {
namespace {

constexpr size_t kMostSmallCuts = 12;

struct FullAdder {
  Leaves leaves;
  Node sum = 0;
  Node carry = 0;
};

/// `known` has the functions of a cut's leaves, and gets those of the gates above them.
TruthTable evaluate(const Netlist &netlist, Netlist::Literal literal,
                    std::map<Node, TruthTable> &known) {
  const Node node = literal / 2;
  if (!known.contains(node)) {
    const Netlist::Gate &gate = netlist.gates[node - netlist.inputs - 1];
    const TruthTable lhs = evaluate(netlist, gate.lhs, known);
    const TruthTable rhs = evaluate(netlist, gate.rhs, known);
    known[node] = gate.kind == Netlist::Kind::And ? lhs & rhs : lhs ^ rhs;
  }
  return literal % 2 == 0 ? known[node] : ~known[node];
}

Cut cutOf(const Netlist &netlist, Node node, const Leaves &leaves) {
  std::map<Node, TruthTable> known;
  for (uint32_t leaf = 0; leaf < leaves.count; ++leaf)
    known[leaves.nodes[leaf]] = kVariables[leaf];
  return {evaluate(netlist, 2 * node, known), leaves};
}

/// On how many of the 8 rows of three variables each of them changes the function, if they agree.
/// That is 8 for a parity, and 4 for a majority, whatever is negated.
int commonInfluence(TruthTable function) {
  const int first = countOnes(derivative(function, 0));
  const bool agree =
      first == countOnes(derivative(function, 1)) && first == countOnes(derivative(function, 2));
  return agree && countOnes(function) == 64 ? first / 16 : 0;
}

/// The gate's cuts of up to three leaves, from those of its operands.
std::vector<Cut> findSmallCuts(const Netlist::Gate &gate, std::span<const std::vector<Cut>> cuts) {
  const auto widened = [](const Cut &cut, Netlist::Literal operand, const Leaves &leaves) {
    return widen(operand % 2 == 0 ? cut.function : ~cut.function, cut.leaves, leaves);
  };
  std::vector<Cut> found;
  for (const Cut &left : cuts[gate.lhs / 2])
    for (const Cut &right : cuts[gate.rhs / 2])
      if (const std::optional<Leaves> leaves = unite(left.leaves, right.leaves, 3);
          leaves && found.size() < kMostSmallCuts &&
          std::ranges::count(found, *leaves, &Cut::leaves) == 0) {
        const TruthTable lhs = widened(left, gate.lhs, *leaves);
        const TruthTable rhs = widened(right, gate.rhs, *leaves);
        found.push_back({gate.kind == Netlist::Kind::And ? lhs & rhs : lhs ^ rhs, *leaves});
      }
  return found;
}

/// By their carries.
std::map<Node, FullAdder> findFullAdders(const Netlist &netlist) {
  std::vector<std::vector<Cut>> cuts(netlist.inputs + 1 + netlist.gates.size());
  std::map<std::array<Node, kMaxLeaves>, FullAdder> byLeaves;
  for (Node node = 1; node < cuts.size(); ++node) {
    if (node > netlist.inputs)
      cuts[node] = findSmallCuts(netlist.gates[node - netlist.inputs - 1], cuts);
    for (const Cut &cut : cuts[node])
      if (const int influence = commonInfluence(cut.function); influence == 8 || influence == 4) {
        FullAdder &adder = byLeaves[cut.leaves.nodes];
        adder.leaves = cut.leaves;
        (influence == 8 ? adder.sum : adder.carry) = node;
      }
    cuts[node].insert(cuts[node].begin(), {kVariables[0], {{node}, 1}});
  }
  std::map<Node, FullAdder> adders;
  for (const auto &[leaves, adder] : byLeaves)
    if (adder.sum != 0 && adder.carry != 0)
      adders[adder.carry] = adder;
  return adders;
}

/// If `top` adds the carries of three adders that add seven bits: those bits, and their last sum.
std::optional<std::pair<Leaves, Node>> findSeven(const FullAdder &top,
                                                 const std::map<Node, FullAdder> &adders) {
  std::set<Node> bits;
  std::vector<Node> sums;
  for (const Node carry : top.leaves.all()) {
    const auto below = adders.find(carry);
    if (below == adders.end())
      return std::nullopt;
    bits.insert(below->second.leaves.all().begin(), below->second.leaves.all().end());
    sums.push_back(below->second.sum);
  }
  std::erase_if(sums, [&](Node sum) { return bits.erase(sum) != 0; });
  if (bits.size() != kMaxLeaves || sums.size() != 1)
    return std::nullopt;
  Leaves leaves{{}, kMaxLeaves};
  std::ranges::copy(bits, leaves.nodes.begin());
  return std::pair(leaves, sums.front());
}

} // namespace

FixedCuts findCounters(const Netlist &netlist) {
  const std::map<Node, FullAdder> adders = findFullAdders(netlist);
  FixedCuts fixed;
  for (const auto &[carry, top] : adders)
    if (const auto seven = findSeven(top, adders))
      for (const Node result : {seven->second, top.sum, top.carry})
        fixed.try_emplace(result, cutOf(netlist, result, seven->first));
  if (fixed.empty())
    return fixed;
  for (const auto &[carry, adder] : adders)
    for (const Node result : {adder.sum, adder.carry})
      fixed.try_emplace(result, cutOf(netlist, result, adder.leaves));
  return fixed;
}

} // namespace ringsmith::gates
