// A program on ciphertexts as a plain graph, which the analyses share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace ringsmith {

using NodeId = uint32_t;

struct Dataflow {
  enum class Kind : uint8_t {
    Input,
    Encode,
    Lift,
    Add,
    Not,
    Mul,
    Relinearize,
    ModSwitch,
    Drop,
    ToNtt,
    ToCoefficients,
    Constant,
    Combine,
    Rotate,
    RowSum,
    SlotSum,
    RealPart,
    Bootstrap,
    Repack ///< A source, as its phase starts afresh. See `lookups`.
  };

  struct Node {
    Kind kind;
    bool isProductForm;
    uint32_t firstOperand;
    uint32_t operandCount;
  };

  std::vector<Node> nodes; ///< Each after its operands.
  std::vector<NodeId> edges;
  /// The outputs of the program, and then the operand of each look-up, which passes treat alike.
  std::vector<NodeId> outputs;
  std::vector<NodeId> lookups; ///< For each of the latter, its `Repack`.
  /// Inputs are the first nodes. For those that stored ciphertexts will give, log2 of their noise
  /// bound; otherwise 0, or missing.
  std::vector<double> log2InputNoise = {};

  [[nodiscard]] NodeId size() const { return nodes.size(); }
  [[nodiscard]] size_t results() const { return outputs.size() - lookups.size(); }
  [[nodiscard]] NodeId lookedUp(size_t lookup) const { return outputs[results() + lookup]; }
  [[nodiscard]] Kind kind(NodeId node) const { return nodes[node].kind; }
  /// A sum without weights, which is about as quiet as its terms.
  [[nodiscard]] bool isPlainSum(NodeId node) const {
    return kind(node) == Kind::Add || kind(node) == Kind::Not;
  }
  [[nodiscard]] bool isSum(NodeId node) const {
    return isPlainSum(node) || kind(node) == Kind::Combine;
  }
  [[nodiscard]] bool movesSlots(NodeId node) const {
    return kind(node) == Kind::Rotate || kind(node) == Kind::RealPart || sumsSlots(node);
  }
  [[nodiscard]] bool sumsSlots(NodeId node) const {
    return kind(node) == Kind::RowSum || kind(node) == Kind::SlotSum;
  }
  [[nodiscard]] bool has(Kind wanted) const {
    return std::ranges::find(nodes, wanted, &Node::kind) != nodes.end();
  }
  [[nodiscard]] std::span<const NodeId> operands(NodeId node) const {
    return std::span(edges).subspan(nodes[node].firstOperand, nodes[node].operandCount);
  }
};

/// The most products on a path from an input to each node, the node included.
std::vector<uint32_t> productDepths(const Dataflow &graph);

/// The most nodes of a kind on a path to each node, the node included, through look-ups too.
std::vector<uint32_t> countBefore(const Dataflow &graph, Dataflow::Kind counted);

/// How often a step runs on so many batches, if it is needed by `passesLeft` passes that add up
/// totals. Each of those repeats the earlier ones' work, but one batch needs only one pass.
double countRuns(uint64_t batches, size_t passesLeft, bool givesOneRow);

/// The bootstraps in groups of one or two, which do not depend on each other.
std::vector<std::vector<NodeId>> pairBootstraps(const Dataflow &graph);

/// The products on a deepest path to an output, from first to last.
std::vector<NodeId> deepestPath(const Dataflow &graph);

/// A product's stage is the latest that the depth of the whole allows, from 1 up. An input's is 0,
/// and any other node's is the latest of its operands'. With bootstraps it is the earliest.
std::vector<uint32_t> productStages(const Dataflow &graph);

/// The most modulus switches on a path from each node to an output or a bootstrap, the node
/// excluded.
std::vector<uint32_t> switchLevels(const Dataflow &graph);

/// Whether only sums follow the last modulus switches. Sanitizing the outputs then does their work,
/// and they need no primes.
bool endsInSums(const Dataflow &graph, std::span<const uint32_t> levels);

/// The fewest nodes to take to NTT form so that sums of them give every node that is `needed` in
/// that form. Of equally few, those nearest the uses, whose sums add the least noise.
std::vector<bool> findTransformCut(const Dataflow &graph, const std::vector<bool> &needed);

} // namespace ringsmith
