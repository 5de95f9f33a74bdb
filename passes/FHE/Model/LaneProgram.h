// A formula as operations on whole ciphertexts, in which each row takes some lanes.
#pragma once

#include "runtime/common/netlist/Formula.h"
#include "runtime/common/netlist/Netlist.h"

#include <cmath>

namespace ringsmith {

struct LaneProgram {
  using Id = uint32_t;

  enum class Kind : uint8_t {
    Input,    ///< They come first.
    Clear,    ///< The next `lanes` outputs of `clear`.
    Constant, ///< `numbers` are its lanes. Only products use it.
    Combine,  ///< `constant` plus each operand times its entry of `numbers`. It is a ciphertext.
    Mul,
    Rotate, ///< Lane l takes the value of lane l + `steps`, cyclically.
    RowSum,
    Lookup, ///< `numbers` are its table.
  };

  struct Node {
    Kind kind;
    Formula::NodeId origin;
    std::vector<Id> operands = {};
    std::vector<Number> numbers = {};
    Number constant = 0;
    uint32_t steps = 0;
    double bound = INFINITY; ///< Of the size of every lane.
    double total = INFINITY; ///< Bounds the sum of the sizes of a plaintext's slots in all batches.
  };

  std::vector<Node> nodes;
  std::vector<Id> outputs;
  Formula clear; ///< From the wires of the public ports.
  std::vector<Formula::NodeId> clearOrigins;
};

/// The most products on a path from an input to each node, the node included.
std::vector<uint32_t> productDepths(const Formula &formula);

/// A function that cannot be computed in the clear, which no layout takes, other than a look-up.
std::optional<Formula::NodeId> findSecretFunction(const Formula &formula,
                                                  std::span<const Port> inputs);

/// One row to a slot. A sum over rows takes `maxRows` at most.
LaneProgram spreadRows(const Formula &formula, std::span<const Port> inputs, uint64_t maxRows);

/// Arrays across `lanes` lanes, a power of two. The formula may not sum over rows, or look up.
LaneProgram packArrays(const Formula &formula, std::span<const Port> inputs,
                       std::span<const Port> outputs, uint32_t lanes);

/// The number of products in the widest layer, or of wires in the widest port, if that is more.
size_t widestLayer(const Formula &formula, std::span<const Port> inputs,
                   std::span<const Port> outputs);

} // namespace ringsmith
