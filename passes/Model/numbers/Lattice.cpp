#include "passes/Model/numbers/Lattice.h"

#include "passes/Model/numbers/Functions.h"

#include "runtime/common/netlist/Evaluate.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ringsmith::numbers {
namespace {

using Fraction = std::optional<Number>;

Fraction findSumFraction(const Node &node, std::span<const Fraction> fractions) {
  Number sum = node.constant;
  for (size_t term = 0; term < node.operands.size(); ++term) {
    if (node.coefficients[term].get_den() != 1)
      return std::nullopt;
    sum += node.coefficients[term] * fractions[node.operands[term]].value();
  }
  return Number(Number(reduce(sum.get_num(), sum.get_den())) / sum.get_den());
}

Fraction findFraction(const Node &node, std::span<const Fraction> fractions) {
  const bool isFunction = node.kind == Kind::Function;
  if (!isReal(node.type) || (isFunction && node.function == Step))
    return 0;
  if (!std::ranges::all_of(node.operands, [&](NodeId id) { return fractions[id].has_value(); }))
    return std::nullopt;
  if (node.kind == Kind::Sum)
    return findSumFraction(node, fractions);
  // A table that has parameters holds a function that the formula no longer shows.
  if (isFunction &&
      (node.function == Argument || (node.function == Table && node.coefficients.empty())))
    return fractions[node.operands[0]];
  const bool keepsIntegers = node.kind == Kind::Product || node.kind == Kind::RowSum ||
                             (isFunction && (node.function == Abs || node.function == Max));
  if (keepsIntegers &&
      std::ranges::all_of(node.operands, [&](NodeId id) { return fractions[id] == 0; }))
    return 0;
  return std::nullopt;
}

/// The sum of 1 / (x + k)^2 over k >= 0, for x > 0. Abramowitz and Stegun, 6.4.12.
double trigamma(double x) {
  constexpr double kLeastForSeries = 20;
  double sum = 0;
  while (x < kLeastForSeries) {
    sum += 1 / (x * x);
    x += 1;
  }
  double series = 0;
  for (const double bernoulli : {5.0 / 66, -1.0 / 30, 1.0 / 42, -1.0 / 30, 1.0 / 6})
    series = (series + bernoulli) / (x * x);
  return sum + (1 + 1 / (2 * x) + series) / x;
}

} // namespace

std::vector<Fraction> findFractions(const Formula &formula) {
  std::vector<Fraction> fractions;
  fractions.reserve(formula.nodes.size());
  for (const Node &node : formula.nodes)
    fractions.push_back(findFraction(node, fractions));
  return fractions;
}

TracedFormula centerJumps(const TracedFormula &formula) {
  const std::vector<Fraction> fractions = findFractions(formula);
  const Number half(1, 2);
  return formula.rebuild([&](TracedFormula &built, NodeId id, Node node) {
    const Origin origin = formula.origins[id];
    if (node.kind == Kind::Function && node.function == Step && node.coefficients[0] <= 1)
      if (const Fraction &fraction = fractions[formula.nodes[id].operands[0]]) {
        const Number leastAbove = *fraction == 0 ? Number(1) : *fraction;
        node.operands[0] =
            built.add(makeSum(realType(), node.operands, {1}, half - leastAbove), origin);
        node.coefficients[0] = half;
      }
    return built.add(std::move(node), origin);
  });
}

double latticeStep(double x) {
  using std::numbers::pi;
  const double wave = std::cos(pi * std::remainder(x, 1)) / pi;
  const double tail = wave * wave * trigamma(0.5 + std::abs(x));
  return x > 0 ? 1 - tail : tail;
}

// The kernels of all points add up to 1, so the curve moves no more than that point's own does.
double boundLatticeStep(double distance) { return std::pow(std::numbers::pi * distance, 2) / 3; }

} // namespace ringsmith::numbers
