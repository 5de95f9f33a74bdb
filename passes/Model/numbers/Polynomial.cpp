// Baby steps and giant steps: p = q T_m + r for a power of two m, until what is left is a sum of
// the first few T_k.
#include "passes/Model/numbers/Polynomial.h"

#include "runtime/common/netlist/NumberText.h"

#include <algorithm>
#include <bit>
#include <map>

namespace ringsmith::numbers {
namespace {

constexpr unsigned kDoubleDigits = 17;

class PolynomialBuilder {
public:
  PolynomialBuilder(TracedFormula &formula, NodeId variable, size_t babySteps, Origin origin)
      : formula(formula), babySteps(babySteps), origin(origin), basis{{1, variable}} {}

  NodeId build(std::vector<double> coefficients) {
    Node sum = makeSum(real, {}, {}, 0);
    for (trim(coefficients); coefficients.size() > babySteps + 1; trim(coefficients)) {
      const size_t giant = std::bit_floor(coefficients.size() - 1);
      std::vector<double> quotient = divide(coefficients, giant);
      if (quotient.size() == 1) {
        addTerm(sum, quotient.front(), getBasis(giant));
        continue;
      }
      const NodeId factor = build(std::move(quotient));
      addTerm(sum, 1, multiply(factor, getBasis(giant)));
    }
    sum.constant = toNumber(coefficients.front());
    for (size_t k = 1; k < coefficients.size(); ++k)
      if (coefficients[k] != 0)
        addTerm(sum, coefficients[k], getBasis(k));
    return formula.add(std::move(sum), origin);
  }

private:
  static Number toNumber(double value) {
    return roundToDigits(value, kDoubleDigits, Rounding::Nearest);
  }

  static void trim(std::vector<double> &coefficients) {
    while (coefficients.size() > 1 && coefficients.back() == 0)
      coefficients.pop_back();
  }

  /// Returns the quotient by T_m, and leaves the remainder: T_(m+j) = 2 T_m T_j - T_(m-j).
  static std::vector<double> divide(std::vector<double> &coefficients, size_t m) {
    std::vector<double> quotient{coefficients[m]};
    for (size_t j = 1; m + j < coefficients.size(); ++j) {
      quotient.push_back(2 * coefficients[m + j]);
      coefficients[m - j] -= coefficients[m + j];
    }
    coefficients.resize(m);
    return quotient;
  }

  static void addTerm(Node &sum, double coefficient, NodeId operand) {
    sum.operands.push_back(operand);
    sum.coefficients.push_back(toNumber(coefficient));
  }

  NodeId multiply(NodeId lhs, NodeId rhs) {
    return formula.add(makeNode(Kind::Product, real, {lhs, rhs}), origin);
  }

  /// T_k, by the same identity, at depth ceil(log2 k).
  NodeId getBasis(size_t k) {
    if (const auto known = basis.find(k); known != basis.end())
      return known->second;
    const size_t m = std::bit_floor(k - 1);
    const NodeId larger = getBasis(m);
    Node sum = makeSum(real, {multiply(larger, getBasis(k - m))}, {2}, k == 2 * m ? -1 : 0);
    if (k != 2 * m)
      addTerm(sum, -1, getBasis(2 * m - k));
    return basis[k] = formula.add(std::move(sum), origin);
  }

  const NumberType real{NumberType::Kind::Real, {}, 0};
  TracedFormula &formula;
  size_t babySteps;
  Origin origin;
  std::map<size_t, NodeId> basis;
};

size_t countProducts(const std::vector<double> &coefficients, size_t babySteps) {
  TracedFormula trial;
  PolynomialBuilder(trial, trial.add({}, 0), babySteps, 0).build(coefficients);
  return std::ranges::count(trial.nodes, Kind::Product, &Node::kind);
}

} // namespace

NodeId addChebyshevSum(TracedFormula &formula, NodeId variable,
                       std::span<const double> coefficients, Origin origin, size_t mostBabySteps) {
  const std::vector<double> polynomial(coefficients.begin(), coefficients.end());
  std::vector<size_t> choices{1};
  while (choices.back() < mostBabySteps && choices.back() * choices.back() < 4 * polynomial.size())
    choices.push_back(2 * choices.back());
  const size_t babySteps = std::ranges::min(
      choices, {}, [&](size_t choice) { return countProducts(polynomial, choice); });
  return PolynomialBuilder(formula, variable, babySteps, origin).build(polynomial);
}

} // namespace ringsmith::numbers
