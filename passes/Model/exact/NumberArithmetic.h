#pragma once

#include "passes/Model/exact/Arithmetic.h"

#include <array>
#include <map>
#include <optional>
#include <set>

namespace ringsmith::exact {

/// Over the integers, where a bit is 0 or 1. So a XOR b is a + b - 2ab and takes a product, but the
/// bits of a number add up to it for nothing.
class NumberArithmetic final : public Arithmetic {
public:
  NumberArithmetic(uint64_t maxRows, size_t mostSize);

  /// These come before all else.
  Value addInput(const NumberType &type, bool isSecret);

  [[nodiscard]] bool isModuloTwo() const override { return false; }
  [[nodiscard]] uint32_t depthOf(Value value) const override { return std::max(rank(value), 0); }
  /// The depth, but -1 for a public value, whose products with others of its kind cost nothing.
  [[nodiscard]] int rank(Value value) const { return value < 2 ? -1 : facts[idOf(value)].rank; }
  Value both(Value a, Value b) override;
  Value differ(Value a, Value b) override;
  Value either(Value a, Value b) override { return unite(std::array{a, b}); }
  TwoBits addThree(Value x, Value y, Value z) override;
  Value sum(std::span<const Term> terms, const Number &constant) override;
  Value product(Value a, Value b) override;
  Value within(Value value, const Interval &range) override;

  /// Of the kind of number that `type` is.
  Value sum(std::span<const Term> terms, const Number &constant, const NumberType &type);
  Value product(Value a, Value b, const NumberType &type);
  /// Any other node. Each operand is a node of the same kind as the type beside it.
  Value add(Node node, std::span<const std::pair<Value, NumberType>> operands);
  /// A node of integers, of one operand or none.
  Value add(Kind kind, std::optional<Value> operand = std::nullopt, const Number &constant = 0);

  /// Folded, and with its ranges proven.
  numbers::TracedFormula finish(std::span<const std::pair<Value, NumberType>> outputs);

private:
  struct Facts {
    Interval range; ///< It may be narrower than the node's own, which its operands prove.
    int rank;
    std::optional<NodeId> assumed = std::nullopt;
  };

  static NodeId idOf(Value value) { return value / 2 - 1; }
  [[nodiscard]] std::optional<Number> constantOf(Value value) const;
  Value intern(Node node);
  /// A node for the value, with all that is known of its range.
  NodeId nodeOf(Value value, const NumberType &type);
  NodeId assumeRange(NodeId id);

  numbers::TracedFormula formula;
  std::vector<Facts> facts;
  std::set<NodeId, numbers::ByContent> known;
  std::map<std::tuple<Value, Value, NumberType::Kind>, Value> products;
};

} // namespace ringsmith::exact
