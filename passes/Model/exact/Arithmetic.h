// Exact functions become sums and products: modulo 2 on a ring of bits and under a scheme of gates,
// and over the integers in a ring of numbers. The algorithms of this folder serve both.
#pragma once

#include "passes/Model/numbers/Traced.h"
#include "passes/Model/words/GateBuilder.h"

namespace ringsmith::exact {

using numbers::Kind;
using numbers::Node;
using numbers::NodeId;

/// A literal, as in a netlist: 0 and 1 are themselves, and `value ^ 1` is 1 - value.
using Value = GateBuilder::Bit;
using Values = std::vector<Value>;

struct Term {
  Value value;
  Number weight;
};

/// Equal sums and products are made once. Past its limit on size, any call throws FormulaError.
class Arithmetic : public GateBuilder {
public:
  explicit Arithmetic(size_t mostSize) : mostSize(mostSize) {}

  [[nodiscard]] virtual bool isModuloTwo() const = 0;
  /// This and the next are of integers.
  virtual Value sum(std::span<const Term> terms, const Number &constant) = 0;
  virtual Value product(Value a, Value b) = 0;
  /// Says that `value` lies in `range`, which interval arithmetic could not show.
  virtual Value within(Value value, const Interval & /*range*/) { return value; }

  /// For bits, of which at most one is set.
  Value unite(std::span<const Value> bits);
  /// `a` if the bit `condition` is set, else `b`. Both are bits.
  Value choose(Value condition, Value a, Value b);
  /// The product of bits, as a tree of least depth.
  Value allOf(Values bits);

  [[nodiscard]] size_t size() const { return spent; }

  numbers::Origin origin = 0; ///< The place in the source of what is made next.

protected:
  void spend(size_t operations);

private:
  size_t mostSize;
  size_t spent = 0;
};

/// Joins the two shallowest of `values` until one is left. There must be one to start with.
Value joinShallowest(const Values &values, const std::function<int(Value)> &depthOf,
                     const std::function<Value(Value, Value)> &join);

} // namespace ringsmith::exact
