#include "passes/Model/numbers/Samples.h"

#include "passes/Model/numbers/Functions.h"
#include "runtime/common/netlist/Evaluate.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace ringsmith::numbers {
namespace {

using Piece = Samples::Piece;

constexpr size_t kPieces = 8192;

Piece between(std::initializer_list<double> values) {
  return {std::min(values), std::max(values), false};
}

/// A node in doubles. Its operands are positions among the steps, of which the variable is first.
struct Operation {
  const Node *node;
  std::vector<size_t> operands;
  std::vector<double> coefficients;
  double constant;
  Piece range; ///< As proven, which keeps a function's operand in its domain.

  [[nodiscard]] Piece apply(const std::vector<Piece> &values) const {
    Piece result = node->kind == Kind::Sum
                       ? sum(values)
                       : combine(values[operands.front()], values[operands.back()]);
    result.low = std::clamp(result.low, range.low, range.high);
    result.high = std::clamp(result.high, range.low, range.high);
    for (const size_t operand : operands)
      result.isInGap |= values[operand].isInGap;
    return result;
  }

private:
  [[nodiscard]] Piece sum(const std::vector<Piece> &values) const {
    Piece total = between({constant});
    for (size_t term = 0; term < operands.size(); ++term) {
      const Piece &value = values[operands[term]];
      const Piece scaled =
          between({coefficients[term] * value.low, coefficients[term] * value.high});
      total = {total.low + scaled.low, total.high + scaled.high, false};
    }
    return total;
  }

  [[nodiscard]] Piece combine(const Piece &x, const Piece &y) const {
    if (node->kind == Kind::Product)
      return between({x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high});
    if (node->function == Max)
      return between({std::max(x.low, y.low), std::max(x.high, y.high)});
    if (const std::optional<double> dip = findDip(node->function))
      return between({applyFunction(node->function, x.low), applyFunction(node->function, x.high),
                      applyFunction(node->function, std::clamp(*dip, x.low, x.high))});
    // The rest are monotonic.
    Piece result =
        between({applyFunction(node->function, x.low), applyFunction(node->function, x.high)});
    result.isInGap = node->function == Step && -coefficients[0] < x.low && x.high < coefficients[0];
    return result;
  }
};

} // namespace

std::pair<double, double> Samples::range() const {
  return {std::ranges::min(pieces, {}, &Piece::low).low,
          std::ranges::max(pieces, {}, &Piece::high).high};
}

std::pair<double, double> Samples::slopes() const {
  std::pair<double, double> found{HUGE_VAL, -HUGE_VAL};
  for (size_t next = 1; next < pieces.size() && first < last; ++next)
    if (const Piece &lhs = pieces[next - 1], &rhs = pieces[next]; !lhs.isInGap && !rhs.isInGap) {
      const double slope = (rhs.low + rhs.high - lhs.low - lhs.high) / 2 / step();
      found = {std::min(found.first, slope), std::max(found.second, slope)};
    }
  return found.first <= found.second ? found : std::pair(0.0, 0.0);
}

NodeId findArgument(const TracedFormula &formula, NodeId table) {
  // The latest node is replaced by its operands, until one is left through which all paths lead.
  std::set<NodeId> frontier{formula.nodes[table].operands[0]};
  while (!frontier.empty()) {
    const NodeId latest = frontier.extract(std::prev(frontier.end())).value();
    const Node &node = formula.nodes[latest];
    if (frontier.empty() && isFunction(node, Argument))
      return latest;
    if (isFunction(node, Check) || isFunction(node, Softmax))
      formula.fail(latest, "a table cannot hold '" + nameOf(node.function) + "'; move it out");
    if (node.kind != Kind::Sum && node.kind != Kind::Product &&
        (node.kind != Kind::Function || node.function == Lookup))
      break;
    for (const NodeId operand : node.operands)
      if (formula.nodes[operand].kind != Kind::Sum || !formula.nodes[operand].operands.empty())
        frontier.insert(operand);
  }
  formula.fail(table, "a table holds a function of its first argument alone, and this depends on "
                      "more; make the other arguments constants");
}

Samples sample(const TracedFormula &formula, NodeId variable, NodeId result, double slope) {
  std::map<NodeId, size_t> positions;
  for (std::vector pending{result}; !pending.empty();) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (id != variable && positions.emplace(id, 0).second)
      std::ranges::copy(formula.nodes[id].operands, std::back_inserter(pending));
  }
  std::vector<Operation> operations;
  for (auto &[id, position] : positions) {
    const Node &node = formula.nodes[id];
    Operation operation{&node,
                        {},
                        {},
                        toDouble(node.constant),
                        between({toDouble(node.type.range.low), toDouble(node.type.range.high)})};
    for (const NodeId operand : node.operands)
      operation.operands.push_back(operand == variable ? 0 : positions.at(operand));
    std::ranges::transform(node.coefficients, std::back_inserter(operation.coefficients), toDouble);
    operations.push_back(std::move(operation));
    position = operations.size();
  }

  const Interval &domain = formula.nodes[variable].type.range;
  Samples samples{toDouble(domain.low), toDouble(domain.high), {}};
  const auto point = [&](size_t index) {
    return std::lerp(samples.first, samples.last, static_cast<double>(index) / kPieces);
  };
  std::vector<Piece> values;
  for (size_t piece = 0; piece < kPieces; ++piece) {
    values.assign(1, between({point(piece), point(piece + 1)}));
    for (const Operation &operation : operations)
      values.push_back(operation.apply(values));
    const Piece line = between({slope * values.front().low, slope * values.front().high});
    const Piece &value = values.back();
    samples.pieces.push_back({value.low - line.high, value.high - line.low, value.isInGap});
  }
  return samples;
}

} // namespace ringsmith::numbers
