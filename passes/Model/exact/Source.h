#pragma once

#include "passes/Model/exact/InputTables.h"

namespace ringsmith::exact {

/// A flat circuit with exact functions, and what every form of it needs to know.
struct Source {
  /// `outputs` have the ranges that they publish.
  Source(numbers::TracedFormula formula, std::vector<Port> inputs, std::vector<Port> outputs);
  Source(const Source &) = delete;
  Source &operator=(const Source &) = delete;

  [[nodiscard]] const Node &operator[](NodeId id) const { return formula.nodes[id]; }
  [[nodiscard]] const Interval &range(NodeId id) const { return formula.nodes[id].type.range; }
  /// Whether it has two values and is made of words, so that in a ring of numbers the word serves
  /// as its bit.
  [[nodiscard]] bool isOwnBit(NodeId id) const;
  /// Whether any real is computed, or is an output.
  [[nodiscard]] bool computesReals() const;

  const numbers::TracedFormula formula;
  const std::vector<Port> inputs;
  const std::vector<Port> outputs;
  const std::vector<uint32_t> uses;
  std::vector<size_t> portOf; ///< For each input node.
  std::vector<bool> isSecret;
  /// For each input port: whether its digits are needed even in a ring of numbers, and whether it
  /// is a real that is computed with.
  std::vector<bool> needsDigits;
  std::vector<bool> needsWord;
  /// For each node: whether those digits are enough to find its bits.
  std::vector<bool> hasBits;
  std::optional<InputTables> tables;

private:
  void findNeeds();
};

} // namespace ringsmith::exact
