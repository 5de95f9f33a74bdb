// The circuit as the optimizer sees it: ANDs and XORs, with equal gates shared.
#pragma once

#include "runtime/common/netlist/Netlist.h"

#include "llvm/ADT/DenseMap.h"

namespace ringsmith::logic {

/// Nodes and literals are numbered as in a Netlist.
using Literal = Netlist::Literal;
using Node = uint32_t;

class Graph {
public:
  struct Gate {
    Literal lhs = 0;
    Literal rhs = 0;
    uint32_t depth = 0;
    uint32_t origin = 0; ///< The gate of the first netlist that this one stands for.
    bool isAnd = false;
  };

  explicit Graph(uint32_t inputs) : inputs(inputs), gates(inputs + 1) {}
  explicit Graph(const Netlist &netlist);

  Literal addAnd(Literal lhs, Literal rhs);
  Literal addXor(Literal lhs, Literal rhs);
  Literal add(bool isAnd, Literal lhs, Literal rhs) {
    return isAnd ? addAnd(lhs, rhs) : addXor(lhs, rhs);
  }

  [[nodiscard]] Node firstGate() const { return inputs + 1; }
  [[nodiscard]] Node size() const { return gates.size(); }
  [[nodiscard]] bool isGate(Node node) const { return node > inputs; }
  [[nodiscard]] bool isXor(Node node) const { return isGate(node) && !gates[node].isAnd; }
  const Gate &operator[](Node node) const { return gates[node]; }
  [[nodiscard]] std::array<Node, 2> operands(Node node) const {
    return {gates[node].lhs / 2, gates[node].rhs / 2};
  }
  [[nodiscard]] uint32_t depthOf(Literal literal) const { return gates[literal / 2].depth; }
  /// Makes an input arrive late. Must precede its uses.
  void delayInput(uint32_t input, uint32_t depth) { gates[input + 1].depth = depth; }

  [[nodiscard]] uint32_t depth() const;
  /// How many gates and outputs read each node.
  [[nodiscard]] std::vector<uint32_t> fanouts() const;
  /// The most ANDs between each node and an output, the node excluded.
  [[nodiscard]] std::vector<uint32_t> heights() const;
  /// Without the gates that no output needs.
  [[nodiscard]] Graph swept() const;
  [[nodiscard]] Netlist toNetlist() const;

  uint32_t inputs;
  std::vector<Literal> outputs;
  uint32_t origin = 0; ///< Given to new gates.

private:
  Literal share(bool isAnd, Literal low, Literal high);

  std::vector<Gate> gates;
  llvm::DenseMap<std::pair<Literal, Literal>, Node> known; ///< An XOR has its operands swapped.
};

/// Builds a new graph beside an old one, node by node.
struct Rebuild {
  explicit Rebuild(const Graph &old);

  /// The new literal for an old one.
  Literal operator()(Literal literal) const { return images[literal / 2] ^ (literal & 1); }
  /// Makes new gates stand for this old one.
  void visit(Node node) { graph.origin = old[node].origin; }
  /// Gives the node the same gate on the images of its operands.
  Literal copy(Node node);
  Graph finish();

  const Graph &old;
  Graph graph;
  std::vector<Literal> images;
};

/// Throws std::logic_error unless `holds`: a rewrite has failed its own check.
void requireSound(bool holds, const char *rewrite);

} // namespace ringsmith::logic
