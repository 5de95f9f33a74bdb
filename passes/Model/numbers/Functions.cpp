#include "passes/Model/numbers/Functions.h"

#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/params/Lookup.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ringsmith::numbers {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// Covers the error of the C library, which is a few units in the last place.
constexpr double kLibraryError = 1e-15;
constexpr double kUnderflow = 1e-300;
constexpr unsigned kShownDigits = 9;
constexpr const char *kDomainAdvice = "; 'assume' or --calibrate can narrow that";

std::optional<Number> applyExactly(Formula::Function function, const Number &argument) {
  if (function == Reciprocal)
    return Number(1 / argument);
  if (argument == (function == Log ? 1 : 0))
    return Number(applyFunction(function, toDouble(argument)));
  if (function != Sqrt)
    return std::nullopt;
  const Number root(sqrt(argument.get_num()), sqrt(argument.get_den()));
  return root.get_num() * root.get_num() == argument.get_num() &&
                 root.get_den() * root.get_den() == argument.get_den()
             ? std::optional(root)
             : std::nullopt;
}

/// A bound from below if `side` is -1, and from above if it is 1. Requires a rising function.
Number boundValue(const TracedFormula &formula, NodeId at, const Number &argument, double side) {
  const Formula::Function function = formula.nodes[at].function;
  if (const std::optional<Number> exact = applyExactly(function, argument))
    return *exact;
  const double moved = std::nextafter(toDouble(argument), side * kInfinity);
  const double value = applyFunction(function, function == Sqrt ? std::max(moved, 0.0) : moved);
  if (!std::isfinite(value))
    formula.fail(at, nameOf(function) + " of " + describe(argument) +
                         " is too large for a real; narrow the ranges of the inputs");
  const double bound = value + side * (std::abs(value) * kLibraryError + kUnderflow);
  const bool isOdd = function == Tanh || function == Erf;
  const bool isBounded = function == Sigmoid || isOdd;
  return std::clamp(bound,
                    isOdd             ? -1.0
                    : function == Log ? -kInfinity
                                      : 0.0,
                    isBounded ? 1.0 : kInfinity);
}

/// For a function that falls to one minimum, and then rises.
Interval boundDipping(Formula::Function function, const Interval &domain) {
  constexpr double kTailError = 1e-12; // Far out, the tail magnifies the argument's rounding.
  const double low = toDouble(domain.low);
  const double high = toDouble(domain.high);
  const double least = applyFunction(function, std::clamp(findDip(function).value(), low, high));
  const double most = std::max(applyFunction(function, low), applyFunction(function, high));
  const auto slack = [](double value) { return std::abs(value) * kTailError + kUnderflow; };
  return {domain.low >= 0 ? std::max(least - slack(least), 0.0) : least - slack(least),
          most + slack(most)};
}

Interval boundUnsmooth(const TracedFormula &formula, NodeId at, const Interval &domain) {
  const Node &node = formula.nodes[at];
  const std::vector<Number> &parameters = node.coefficients;
  switch (node.function) {
  case Abs:
    return {std::max<Number>({domain.low, -domain.high, 0}), domain.magnitude()};
  case Step:
    return {domain.low >= parameters[0] ? 1 : 0, domain.high <= -parameters[0] ? 0 : 1};
  case Softmax:
    return {0, 1};
  case Settle:
    return {std::clamp<Number>(domain.low - parameters[2], parameters[0], parameters[1]),
            std::clamp<Number>(domain.high + parameters[2], parameters[0], parameters[1])};
  case Assume:
  case Check:
    return {std::clamp(domain.low, parameters[0], parameters[1]),
            std::clamp(domain.high, parameters[0], parameters[1])};
  case Table:
    return parameters.empty() ? domain : Interval{parameters[0], parameters[1]};
  case Lookup: {
    const TfheParameters *set = lookup::findSet(parameters.size());
    if (set == nullptr)
      formula.fail(at, "no set of TFHE has tables of " + std::to_string(parameters.size()) +
                           " entries");
    return {-Number(lookup::repackedBound(*set)), lookup::repackedBound(*set)};
  }
  default:
    return domain;
  }
}

} // namespace

std::string nameOf(Formula::Function function) {
  static const char *const names[] = {"sigmoid", "tanh",   "erf",     "exp",   "log",
                                      "gelu",    "silu",   "1/x",     "sqrt",  "a kink",
                                      "a jump",  "max",    "softmax", "table", "table",
                                      "assume",  "assume", "settle",  "lookup"};
  return function < Negative ? names[static_cast<size_t>(function)] : "an exact function";
}

std::optional<double> findDip(Formula::Function function) {
  if (function == Gelu || function == Silu)
    return function == Gelu ? -0.7517915246935645 : -1.2784645427610738;
  return function == Abs ? std::optional(0.0) : std::nullopt;
}

Interval boundFunction(const TracedFormula &formula, NodeId at, const Interval &domain) {
  const Formula::Function function = formula.nodes[at].function;
  if (function > Sqrt) // The smooth ones come first.
    return boundUnsmooth(formula, at, domain);
  if (function == Reciprocal && domain.low == 0 && domain.high == 0)
    formula.fail(at, "division by zero");
  if (function == Reciprocal && domain.low <= 0 && domain.high >= 0)
    formula.fail(at, "the divisor may be 0: its range is " + describeBounds(domain) +
                         kDomainAdvice +
                         (formula.maxRows != 0
                              ? "; for an average of some rows, return their sum and their count"
                              : ""));
  if (function == Sqrt && domain.low < 0)
    formula.fail(at, "the argument of sqrt may be negative: its range is " +
                         describeBounds(domain) + kDomainAdvice);
  if (function == Log && domain.low <= 0)
    formula.fail(at, "the argument of log may not be positive: its range is " +
                         describeBounds(domain) + kDomainAdvice);
  if (findDip(function))
    return boundDipping(function, domain);
  if (function == Reciprocal)
    return {1 / domain.high, 1 / domain.low};
  return {boundValue(formula, at, domain.low, -1), boundValue(formula, at, domain.high, 1)};
}

double boundMovement(const Node &node, const Interval &domain, double distance) {
  if (distance == 0)
    return 0;
  const double low = toDouble(domain.low);
  const double high = toDouble(domain.high);
  const double nearest = std::max({low, -high, 0.0});
  const double steepest = std::max(nearest - distance, 0.0);
  switch (node.function) {
  case Sigmoid:
    return std::min(distance * applyFunction(Sigmoid, steepest) * applyFunction(Sigmoid, -steepest),
                    1.0);
  case Tanh:
    return std::min(distance / std::pow(std::cosh(steepest), 2), 2.0);
  case Erf:
    return std::min(distance * 2 * std::numbers::inv_sqrtpi * std::exp(-steepest * steepest), 2.0);
  case Softmax:
    return std::min(distance / 2, 1.0);
  case Gelu:
  case Silu:
    return 1.13 * distance; // The steepest slope of either.
  case Log:
    return distance <= low / 2 ? -std::log1p(-distance / low) : kInfinity;
  case Exp:
    return std::exp(high + distance) * -std::expm1(-distance);
  case Reciprocal:
    // An argument that came nearer to the pole would need a far longer polynomial.
    return distance <= nearest / 2 ? distance / nearest / steepest : kInfinity;
  case Sqrt:
    return distance <= low ? distance / (std::sqrt(low) + std::sqrt(steepest))
                           : std::sqrt(2 * distance - low);
  case Step: // The other half of the gap is for its polynomial to rise in.
    return 2 * distance <= node.coefficients[0] ? 0 : kInfinity;
  case Table: // See `sampleTables`. A wider window would reach across the gap of a jump.
    if (node.coefficients.empty())
      return distance;
    return 256 * distance <= high - low ? distance * toDouble(node.coefficients[2]) : kInfinity;
  default:
    return distance;
  }
}

Number rootShift(Formula::Function function, const Interval &domain, const Number &distance) {
  return function == Sqrt && distance > domain.low ? Number(distance - domain.low) : Number(0);
}

std::string describeBounds(const Interval &range) {
  const auto rounded = [](const Number &bound, Rounding rounding) {
    return bound.get_den() == 1 ? bound : roundToDigits(bound, kShownDigits, rounding);
  };
  return describe(Interval{rounded(range.low, Rounding::Down), rounded(range.high, Rounding::Up)});
}

} // namespace ringsmith::numbers
