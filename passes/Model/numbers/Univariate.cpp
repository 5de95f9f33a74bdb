#include "passes/Model/numbers/Univariate.h"

#include "passes/Model/numbers/Extremes.h"
#include "runtime/common/netlist/Evaluate.h"

#include <optional>
#include <set>

namespace ringsmith::numbers {
namespace {

constexpr NodeId kNone = UINT32_MAX;
constexpr size_t kMaxCollapsedDegree = 4096;
/// Past this many nodes under one variable, intervals have to do.
constexpr size_t kMaxNodes = 1 << 14;
constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

/// The nearest node on every path from both to the inputs.
NodeId meet(const std::vector<NodeId> &variables, NodeId lhs, NodeId rhs) {
  while (lhs != rhs && lhs != kNone && rhs != kNone) {
    NodeId &later = lhs > rhs ? lhs : rhs;
    later = variables[later];
  }
  return lhs == rhs ? lhs : kNone;
}

/// A node between a variable and its polynomials, in doubles. Step 0 is the variable.
struct Step {
  bool isProduct = false;
  std::vector<size_t> operands;
  std::vector<double> coefficients;
  double constant = 0;
  size_t degree = 1;
  Extremes extremes;
  double error = 0; ///< The error of rounding.
};

class Sampler {
public:
  Sampler(const Formula &formula, NodeId variable, const std::vector<NodeId> &polynomials)
      : steps(1), positions{{variable, 0}} {
    std::set<NodeId> needed;
    for (std::vector<NodeId> pending = polynomials; !pending.empty();) {
      const NodeId id = pending.back();
      pending.pop_back();
      if (id != variable && needed.insert(id).second)
        std::ranges::copy(formula.nodes[id].operands, std::back_inserter(pending));
      if (needed.size() > kMaxNodes)
        return;
    }
    for (const NodeId id : needed)
      addStep(id, formula.nodes[id]);
  }

  void run(const Interval &range) {
    const double low = toDouble(range.low);
    const double high = toDouble(range.high);
    const size_t count = countSteps(std::ranges::max(steps, {}, &Step::degree).degree);
    std::vector<double> values(steps.size());
    for (size_t point = 0; point <= count; ++point)
      for (size_t position = 0; position < steps.size(); ++position) {
        values[position] = position == 0
                               ? std::lerp(low, high, (1 + chebyshevPoint(point, count)) / 2)
                               : evaluate(steps[position], values);
        steps[position].extremes.add(values[position]);
      }
    for (Step &step : steps)
      step.error = boundRounding(step);
  }

  [[nodiscard]] std::optional<Interval> find(NodeId id) const {
    const auto position = positions.find(id);
    if (position == positions.end())
      return std::nullopt;
    const Step &step = steps[position->second];
    if (!std::isfinite(step.extremes.magnitude() + step.error))
      return std::nullopt;
    return Interval{step.extremes.low() - step.error, step.extremes.high() + step.error};
  }

private:
  /// Leaves out a node whose degree is too high, and all that depend on it.
  void addStep(NodeId id, const Node &node) {
    Step step;
    step.isProduct = node.kind == Kind::Product;
    step.degree = 0;
    for (const NodeId operand : node.operands) {
      if (!positions.contains(operand))
        return;
      step.operands.push_back(positions[operand]);
      const size_t degree = steps[step.operands.back()].degree;
      step.degree = step.isProduct ? step.degree + degree : std::max(step.degree, degree);
    }
    if (step.degree > kMaxCollapsedDegree)
      return;
    for (const Number &coefficient : node.coefficients)
      step.coefficients.push_back(toDouble(coefficient));
    step.constant = toDouble(node.constant);
    positions[id] = steps.size();
    steps.push_back(std::move(step));
  }

  static double evaluate(const Step &step, const std::vector<double> &values) {
    if (step.isProduct)
      return values[step.operands[0]] * values[step.operands[1]];
    double sum = step.constant;
    for (size_t term = 0; term < step.operands.size(); ++term)
      sum += step.coefficients[term] * values[step.operands[term]];
    return sum;
  }

  [[nodiscard]] double boundRounding(const Step &step) const {
    double error = 2 * kEpsilon * step.extremes.magnitude();
    if (step.isProduct) {
      const Step &lhs = steps[step.operands[0]];
      const Step &rhs = steps[step.operands[1]];
      return error + lhs.error * (rhs.extremes.magnitude() + rhs.error) +
             rhs.error * lhs.extremes.magnitude();
    }
    const double relative = kEpsilon * static_cast<double>(step.operands.size() + 1);
    for (size_t term = 0; term < step.operands.size(); ++term) {
      const Step &operand = steps[step.operands[term]];
      error += std::abs(step.coefficients[term]) *
               (operand.error + relative * operand.extremes.magnitude());
    }
    return error + relative * std::abs(step.constant);
  }

  std::vector<Step> steps;
  std::map<NodeId, size_t> positions;
};

} // namespace

UnivariateBounds::UnivariateBounds(const Formula &formula) : formula(formula) {
  std::vector<NodeId> variables(formula.nodes.size(), kNone);
  for (NodeId id = 0; id < formula.nodes.size(); ++id) {
    const Node &node = formula.nodes[id];
    if ((node.kind != Kind::Sum && node.kind != Kind::Product) || node.operands.empty() ||
        isModular(node.type))
      continue;
    variables[id] = node.operands.front();
    for (const NodeId operand : node.operands)
      variables[id] = meet(variables, variables[id], operand);
    // With one operand, the interval is exact.
    if (isReal(node.type) && variables[id] != kNone &&
        node.operands.front() != node.operands.back())
      polynomials[variables[id]].push_back(id);
  }
}

void UnivariateBounds::sample(NodeId variable) {
  const auto entry = polynomials.find(variable);
  if (entry == polynomials.end())
    return;
  Sampler sampler(formula, variable, entry->second);
  sampler.run(formula.nodes[variable].type.range);
  for (const NodeId polynomial : entry->second)
    if (std::optional<Interval> found = sampler.find(polynomial))
      bounds[polynomial] = std::move(*found);
}

const Interval *UnivariateBounds::find(NodeId node) const {
  const auto entry = bounds.find(node);
  return entry == bounds.end() ? nullptr : &entry->second;
}

} // namespace ringsmith::numbers
