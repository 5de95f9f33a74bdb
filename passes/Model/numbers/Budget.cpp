#include "passes/Model/numbers/Budget.h"

#include "passes/Model/numbers/Errors.h"
#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/Guards.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/LinearMap.h"

#include <algorithm>
#include <cmath>

namespace ringsmith::numbers {
namespace {

/// Noise and printing take the rest of an output's precision.
constexpr double kShareOfApproximations = 0.5;
/// Allowances and magnitudes are kept within this and its inverse, so that no product overflows.
constexpr double kHuge = 1e150;

/// About how many approximations reach each node. A degree grows with the logarithm of the
/// precision, so the sum of the degrees is least if each takes an equal part of an output's error.
std::vector<double> countSources(const Formula &formula, const std::vector<bool> &isApproximated,
                                 Sharing sharing) {
  const auto total =
      static_cast<double>(std::count(isApproximated.begin(), isApproximated.end(), true));
  std::vector<double> sources;
  for (const Node &node : formula.nodes) {
    double count = 0;
    for (const NodeId operand : node.operands)
      count = sharing == Sharing::ByLayer ? std::max(count, sources[operand])
                                          : count + sources[operand];
    sources.push_back(std::min(count + (isApproximated[sources.size()] ? 1 : 0), total));
  }
  return sources;
}

/// The share of a node's error that each operand may cause.
std::vector<double> shareAmongOperands(const Node &node, std::span<const double> sources,
                                       bool addsOwn, Sharing sharing) {
  // A sum gives most of its error out by weight, so that all its terms may be equally imprecise.
  constexpr double kShareByWeight = 7.0 / 8;
  const bool isByLayer = sharing == Sharing::ByLayer;
  const bool isWeighted = isByLayer && node.kind == Kind::Sum;
  const auto weightOf = [&](size_t position) {
    return sources[node.operands[position]] > 0 ? std::abs(toDouble(node.coefficients[position]))
                                                : 0;
  };
  double parts = addsOwn ? 1 : 0;
  double weights = 0;
  for (size_t position = 0; position < node.operands.size(); ++position) {
    parts += sources[node.operands[position]];
    weights += isWeighted ? weightOf(position) : 0;
  }
  std::vector<double> shares;
  for (size_t position = 0; position < node.operands.size(); ++position) {
    const double part = sources[node.operands[position]];
    // A function of several operands moves only as far as the worst of them.
    shares.push_back(part == 0              ? 0
                     : isByLayer && addsOwn ? part / (part + 1)
                     : weights > 0
                         ? std::lerp(part / parts, weightOf(position) / weights, kShareByWeight)
                         : part / parts);
  }
  return shares;
}

/// The error that operand number `position` may have, if `id` may have `error` and the operand
/// may cause `share` of it.
double allowOperand(const TracedFormula &formula, NodeId id, size_t position, double error,
                    double share) {
  const Node &node = formula.nodes[id];
  const auto size = [&](size_t operand) {
    return std::max(magnitudeOf(formula, node.operands[operand]), 1 / kHuge);
  };
  switch (node.kind) {
  case Kind::Sum:
    return share * error / std::abs(toDouble(node.coefficients[position]));
  case Kind::Product: {
    // The part that is left for the first order, once the product of both errors is paid for.
    const double linear =
        2 * error / (1 + std::sqrt(1 + 4 * share * (1 - share) * error / size(0) / size(1)));
    return share * linear / size(1 - position);
  }
  case Kind::Function:
    if (node.function == Check) {
      const double band = Guard::of(node).narrower();
      return band == 0 ? error / 8 : std::min(share * error, band / 8);
    }
    return invertMovement(node, formula.nodes[node.operands[0]].type.range, share * error);
  case Kind::RowSum:
    return error / static_cast<double>(formula.maxRows);
  default:
    return error;
  }
}

} // namespace

double invertMovement(const Node &function, const Interval &domain, double movement) {
  constexpr unsigned kHalvings = 40;
  double fits = 1 / kHuge;
  double exceeds = kHuge;
  for (unsigned halving = 0; halving < kHalvings; ++halving) {
    const double middle = std::sqrt(fits * exceeds);
    (boundMovement(function, domain, middle) <= movement ? fits : exceeds) = middle;
  }
  // Whatever the function forgives, a wider range would lengthen its polynomial.
  return std::min(fits, std::max(toDouble(domain.high - domain.low) / 16, movement));
}

std::vector<Allowance> shareOutErrors(const TracedFormula &formula,
                                      const std::vector<bool> &isApproximated,
                                      std::span<const Port> outputs, Sharing sharing) {
  std::vector<Allowance> allowances(formula.nodes.size());
  const auto demand = [&](NodeId id, double error, size_t port) {
    if (std::min(error, kHuge) < allowances[id].error)
      allowances[id] = {std::min(error, kHuge), port};
  };
  size_t wire = 0;
  for (size_t port = 0; port < outputs.size(); ++port)
    for (const size_t end = wire + outputs[port].wires(); wire < end; ++wire)
      if (isReal(*outputs[port].number))
        demand(formula.outputs[wire],
               kShareOfApproximations * toDouble(outputs[port].number->precision), port);

  const std::vector<double> sources = countSources(formula, isApproximated, sharing);
  for (NodeId id = formula.nodes.size(); id-- > 0;) {
    const Node &node = formula.nodes[id];
    const auto [error, port] = allowances[id];
    if (!std::isfinite(error))
      continue;
    const std::vector<double> shares =
        shareAmongOperands(node, sources, isApproximated[id], sharing);
    const double gain = node.kind == Kind::Linear ? std::max(node.map->gain(), 1 / kHuge) : 1;
    for (size_t position = 0; position < shares.size(); ++position)
      if (shares[position] > 0)
        demand(node.operands[position],
               allowOperand(formula, id, position, error / gain, shares[position]), port);
  }
  return allowances;
}

} // namespace ringsmith::numbers
