#include "passes/Model/numbers/Errors.h"

#include "passes/Model/numbers/Functions.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/LinearMap.h"
#include "runtime/common/netlist/NumberText.h"

#include <cmath>

namespace ringsmith::numbers {

constexpr double kRounding = std::numeric_limits<double>::epsilon();
/// The share of each output's precision.
constexpr double kShareOfDoubles = 0.25;
/// Encoding for CKKS loses more than arithmetic does, and a suggestion must leave room for that.
constexpr double kEncodingLoss = 64;

double magnitudeOf(const Formula &formula, NodeId id) {
  return toDouble(formula.nodes[id].type.range.magnitude());
}

double inheritError(const TracedFormula &formula, NodeId id, std::span<const double> errors) {
  const Node &node = formula.nodes[id];
  if (!isReal(node.type) || node.operands.empty())
    return 0;
  const NodeId first = node.operands.front();
  const NodeId last = node.operands.back();
  switch (node.kind) {
  case Kind::Sum: {
    double error = 0;
    for (size_t term = 0; term < node.operands.size(); ++term)
      error += std::abs(toDouble(node.coefficients[term])) * errors[node.operands[term]];
    return error;
  }
  case Kind::Product:
    return errors[first] * (magnitudeOf(formula, last) + errors[last]) +
           errors[last] * magnitudeOf(formula, first);
  case Kind::Function:
    return boundMovement(
        node, formula.nodes[first].type.range,
        errors[std::ranges::max(node.operands, {}, [&](NodeId each) { return errors[each]; })]);
  case Kind::Linear:
    return node.map->gain() *
           errors[std::ranges::max(node.operands, {}, [&](NodeId each) { return errors[each]; })];
  case Kind::RowSum:
    return errors[first] * static_cast<double>(formula.maxRows);
  case Kind::BatchSum:
    return errors[first] * Formula::kMostSlots;
  default:
    return errors[first];
  }
}

static double boundRounding(const Formula &formula, NodeId id) {
  const Node &node = formula.nodes[id];
  if (node.kind == Kind::Linear) {
    double input = 0;
    for (const NodeId operand : node.operands)
      input = std::max(input, magnitudeOf(formula, operand));
    // Terms may cancel, and are then larger than their sum.
    return kRounding * std::max(magnitudeOf(formula, id), node.map->gain() * input) *
           static_cast<double>(node.map->fanIn() + 2);
  }
  if (node.kind != Kind::Sum || !isReal(node.type))
    return kRounding * magnitudeOf(formula, id) * (node.operands.empty() ? 1 : 2);
  double sizes = std::abs(toDouble(node.constant));
  for (size_t term = 0; term < node.operands.size(); ++term)
    sizes +=
        std::abs(toDouble(node.coefficients[term])) * magnitudeOf(formula, node.operands[term]);
  return kRounding * sizes * static_cast<double>(node.operands.size() + 2) / 2;
}

void checkDoublesSuffice(const TracedFormula &formula, std::span<const Port> outputs) {
  std::vector<double> errors;
  for (NodeId id = 0; id < formula.nodes.size(); ++id) {
    const double error = inheritError(formula, id, errors) + boundRounding(formula, id);
    errors.push_back(std::isnan(error) ? HUGE_VAL : error);
  }
  // No polynomial comes near what doubles can do, so their limit would be no advice.
  const bool hasFunctions = std::ranges::any_of(formula.nodes, needsPolynomial);
  std::span<const NodeId> rest = formula.outputs;
  for (const Port &port : outputs) {
    const NodeId worst =
        std::ranges::max(rest.first(port.wires()), {}, [&](NodeId id) { return errors[id]; });
    rest = rest.subspan(port.wires());
    const double least = errors[worst] / kShareOfDoubles;
    if (!isReal(*port.number) || (std::isfinite(least) && least <= port.number->precision))
      continue;
    formula.fail(
        worst,
        "'" + port.name + "' cannot be within " + describe(port.number->precision) +
            ", as reals carry 16 digits; " +
            (hasFunctions ? "ask for less, measure it with --calibrate, or "
             : std::isfinite(least) &&
                     least * kEncodingLoss < toDouble(formula.nodes[worst].type.range.magnitude())
                 ? "it can be within " +
                       describe(roundToDigits(least * kEncodingLoss, 2, Rounding::Up)) + ", or "
                 : "") +
            "narrow the ranges of the inputs");
  }
}

} // namespace ringsmith::numbers
