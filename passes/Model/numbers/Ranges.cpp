#include "passes/Model/numbers/Ranges.h"

#include "passes/Model/numbers/Affine.h"
#include "passes/Model/numbers/Exact.h"
#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/Univariate.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/LinearMap.h"
#include "runtime/common/netlist/NumberText.h"
#include "runtime/common/netlist/Tensors.h"

#include <algorithm>
#include <cmath>

namespace ringsmith::numbers {
namespace {

/// The bounds of reals are exact while they are short, and are then rounded outwards.
constexpr size_t kMaxExactEndBits = 48;
constexpr unsigned kRoundedEndDigits = 17;

Number shorten(const Number &bound, Rounding outwards) {
  if (countBits(bound) <= kMaxExactEndBits)
    return bound;
  static const Number tiny = parseDecimal("1e-300").value();
  if (abs(bound) >= tiny)
    return roundToDigits(bound, kRoundedEndDigits, outwards);
  return (bound > 0) == (outwards == Rounding::Up) ? Number(sgn(bound) * tiny) : Number(0);
}

Interval boundSum(const Formula &formula, const Node &node) {
  Interval sum{node.constant, node.constant};
  for (size_t term = 0; term < node.operands.size(); ++term) {
    const Number &coefficient = node.coefficients[term];
    const Interval &range = formula.nodes[node.operands[term]].type.range;
    sum.low += coefficient * (coefficient < 0 ? range.high : range.low);
    sum.high += coefficient * (coefficient < 0 ? range.low : range.high);
  }
  return sum;
}

Interval boundProduct(const Formula &formula, const Node &node) {
  const Interval &lhs = formula.nodes[node.operands[0]].type.range;
  const Interval &rhs = formula.nodes[node.operands[1]].type.range;
  const auto [low, high] = std::minmax<Number>(
      {lhs.low * rhs.low, lhs.low * rhs.high, lhs.high * rhs.low, lhs.high * rhs.high});
  if (node.operands[0] != node.operands[1])
    return {low, high};
  return {low < 0 ? Number(0) : low, high};
}

/// Of a sum of 1 to `most` values.
Interval boundRepeated(const Interval &each, uint64_t most) {
  return {std::min<Number>(each.low, each.low * most),
          std::max<Number>(each.high, each.high * most)};
}

Interval boundBatchSum(const Formula &formula, const Node &node) {
  const std::vector<uint32_t> widths = findWidths(formula);
  Interval sum;
  for (const NodeId operand : node.operands) {
    const auto [low, high] =
        boundRepeated(formula.nodes[operand].type.range,
                      uint64_t{Formula::kMostSlots} * std::max(widths[operand], 1U));
    sum = {sum.low + low, sum.high + high};
  }
  return sum;
}

/// It holds 0, which is the tensor's padding.
Interval boundLinear(const TracedFormula &formula, NodeId id) {
  const Node &node = formula.nodes[id];
  const LinearMap &map = *node.map;
  std::vector<std::pair<double, double>> inputs;
  for (const NodeId operand : node.operands) {
    const auto &[low, high] = formula.nodes[operand].type.range;
    inputs.emplace_back(toDouble(low), toDouble(high));
  }
  const double rounding = 0x1p-50 * static_cast<double>(map.fanIn() + 2);
  double least = 0;
  double most = 0;
  // `rangeOf` gives that of the input that one of the filter's weights meets.
  const auto include = [&](size_t filter, std::span<const double> biases, const auto &rangeOf) {
    auto [down, up] = std::ranges::minmax(biases);
    down -= rounding * std::abs(down);
    up += rounding * std::abs(up);
    for (size_t term = 0; const double weight : map.weightsOf(filter)) {
      const auto [low, high] = rangeOf(term++);
      const auto [less, more] = std::minmax({weight * low, weight * high});
      down += less - rounding * std::abs(less);
      up += more + rounding * std::abs(more);
    }
    if (!std::isfinite(up - down))
      formula.fail(id, "this layer's values may be too large for a real");
    least = std::min(least, down);
    most = std::max(most, up);
  };
  const std::span biases(map.bias);
  // The elements of a tensor have one range, which holds 0, so all windows are alike.
  for (size_t filter = 0; inputs.size() == 1 && filter < map.filters; ++filter)
    include(filter, biases.subspan(filter * map.windows(), map.windows()), [&](size_t) {
      return std::pair(std::min(inputs[0].first, 0.0), std::max(inputs[0].second, 0.0));
    });
  for (size_t output = 0; inputs.size() != 1 && output < map.outputs(); ++output)
    include(output / map.windows(), biases.subspan(output, 1), [&](size_t term) {
      const std::optional<size_t> input = map.inputOf(output, term);
      return input ? inputs[*input] : std::pair(0.0, 0.0);
    });
  return {least, most};
}

} // namespace

Interval boundNode(const TracedFormula &formula, NodeId id) {
  const Node &node = formula.nodes[id];
  const auto operand = [&] { return formula.nodes[node.operands[0]].type.range; };
  switch (node.kind) {
  case Kind::Sum:
    return boundSum(formula, node);
  case Kind::Product:
    return boundProduct(formula, node);
  case Kind::Function:
    if (node.isExactFunction() || node.function == Max) {
      std::vector<Interval> ranges;
      ranges.reserve(node.operands.size());
      for (const NodeId each : node.operands)
        ranges.push_back(formula.nodes[each].type.range);
      return boundExact(formula, id, ranges);
    }
    return boundFunction(formula, id, operand());
  case Kind::Linear:
    return boundLinear(formula, id);
  case Kind::BatchSum:
    return boundBatchSum(formula, node);
  case Kind::RowSum:
    return boundRepeated(operand(), formula.maxRows);
  case Kind::Extract:
  case Kind::RowMean:
  case Kind::RowMax:
  case Kind::RowShift:
  case Kind::RowFirst:
    return operand();
  case Kind::RowArgMax:
    return {0, formula.maxRows - 1};
  case Kind::RowCount:
    return {1, formula.maxRows};
  case Kind::IsRow:
    return {0, 1};
  default:
    return node.type.range;
  }
}

void proveNode(TracedFormula &formula, NodeId id, const Interval *known) {
  NumberType &type = formula.nodes[id].type;
  if (isModular(type) && formula.nodes[id].isExactFunction())
    boundNode(formula, id); // It checks the index.
  if (isModular(type))
    return;
  type.range = boundNode(formula, id);
  if (known != nullptr)
    type.range = {std::max(type.range.low, known->low), std::min(type.range.high, known->high)};
  checkSize(formula, id, type.range.magnitude());
  if (isReal(type) && id >= formula.inputs)
    type.range = {shorten(type.range.low, Rounding::Down), shorten(type.range.high, Rounding::Up)};
}

void proveRanges(TracedFormula &formula) {
  UnivariateBounds polynomials(formula);
  AffineBounds layers(formula);
  for (NodeId id = 0; id < formula.nodes.size(); ++id) {
    const Interval *sampled = polynomials.find(id);
    const std::optional<Interval> affine = sampled != nullptr ? std::nullopt : layers.bound(id);
    proveNode(formula, id, affine ? &*affine : sampled);
    if (!isModular(formula.nodes[id].type))
      polynomials.sample(id);
  }
}

} // namespace ringsmith::numbers
