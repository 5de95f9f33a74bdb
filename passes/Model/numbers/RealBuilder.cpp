#include "passes/Model/numbers/RealBuilder.h"

#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/Polynomial.h"

#include <cmath>

namespace ringsmith::numbers {

Bounds Bounds::roundedOut(double step) const {
  const double unit = std::exp2(std::floor(std::log2(step)));
  return unit > 0 ? Bounds{std::floor(low / unit) * unit, std::ceil(high / unit) * unit} : *this;
}

NodeId RealBuilder::sum(std::vector<NodeId> operands, std::span<const double> weights,
                        double constant) {
  return formula.add(
      makeSum(realType(), std::move(operands), {weights.begin(), weights.end()}, constant), origin);
}

NodeId RealBuilder::sum(std::vector<NodeId> operands, double weight) {
  const std::vector<double> weights(operands.size(), weight);
  return sum(std::move(operands), weights);
}

NodeId RealBuilder::affine(NodeId x, double slope, double offset) {
  return sum({x}, {&slope, 1}, offset);
}

NodeId RealBuilder::product(NodeId lhs, NodeId rhs) {
  return formula.add(makeNode(Kind::Product, realType(), {lhs, rhs}), origin);
}

NodeId RealBuilder::assume(NodeId x, Bounds range) {
  return formula.add(makeFunction(Assume, x, {range.low, range.high}), origin);
}

NodeId RealBuilder::settle(NodeId x, Bounds range, double tolerance) {
  return formula.add(makeFunction(Settle, x, {range.low, range.high, tolerance}), origin);
}

NodeId RealBuilder::toUnitRange(NodeId x, Bounds domain) {
  return affine(x, 2 / domain.width(), -(domain.high + domain.low) / domain.width());
}

NodeId RealBuilder::polynomial(NodeId variable, std::span<const double> coefficients,
                               size_t mostBabySteps) {
  return addChebyshevSum(formula, variable, coefficients, origin, mostBabySteps);
}

NodeId RealBuilder::total(Kind kind, NodeId x) {
  return formula.add(makeNode(kind, realType(), {x}), origin);
}

} // namespace ringsmith::numbers
