// Finds the full and half adders in a circuit.
#pragma once

#include "passes/Model/logic/Graph.h"

namespace ringsmith::logic {

/// The inputs add up to sum + 2 carry. A half adder has a constant as its third.
struct Adder {
  std::array<Literal, 3> inputs;
  Literal sum;
  Literal carry;
  bool isSumExposed = false; ///< Whether the sum is an output, or read outside all adders.

  /// The equation holds just as well with every literal negated.
  void negate() {
    for (Literal &input : inputs)
      input ^= 1;
    sum ^= 1;
    carry ^= 1;
  }
};

/// No node is an output of two of them.
std::vector<Adder> findAdders(const Graph &graph);

} // namespace ringsmith::logic
