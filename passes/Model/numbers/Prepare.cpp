#include "passes/Model/numbers/Prepare.h"

#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/LookupTable.h"
#include "passes/Model/numbers/Ranges.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/common/netlist/NumberText.h"

#include <algorithm>
#include <cmath>

namespace ringsmith::numbers {
namespace {

constexpr unsigned kSlopeDigits = 4;
constexpr unsigned kRangeDigits = 9;

class TableSampler {
public:
  TableSampler(const TfheParameters &set, bool takesOutLines)
      : set(set), takesOutLines(takesOutLines) {}

  /// Samples the tables that follow no unsampled one, as their domains are final. Returns whether
  /// there were any.
  bool sampleFirst(SampledFormula &sampled, const std::vector<bool> &secretInputs) {
    const TracedFormula &formula = sampled.formula;
    const std::vector<bool> isSecret = formula.spreadFrom(secretInputs);
    // A table within a table is part of the outer one's function.
    std::vector<bool> isReached(formula.nodes.size());
    std::vector<NodeId> variables(formula.nodes.size());
    for (const NodeId output : formula.outputs)
      isReached[output] = true;
    const auto isDue = [&](NodeId id) {
      return isReached[id] && isSecret[id] && isFunction(formula.nodes[id], Table) &&
             formula.nodes[id].coefficients.empty();
    };
    for (NodeId id = formula.nodes.size(); id-- > 0;)
      if (isDue(id))
        isReached[variables[id] = findArgument(formula, id)] = true;
      else if (isReached[id])
        for (const NodeId operand : formula.nodes[id].operands)
          isReached[operand] = true;

    const size_t before = sampled.samples.size();
    std::vector<bool> follows(formula.nodes.size());
    std::vector<NodeId> renamed(formula.nodes.size());
    TracedFormula next = formula.rebuild([&](TracedFormula &built, NodeId id, Node node) {
      follows[id] =
          isDue(id) || std::ranges::any_of(formula.nodes[id].operands,
                                           [&](NodeId operand) { return follows[operand]; });
      if (!isDue(id) || follows[variables[id]])
        return renamed[id] = built.add(std::move(node), formula.origins[id]);
      const NodeId operand = built.nodes[renamed[variables[id]]].operands[0];
      return renamed[id] = addTable(sampled, built, id, variables[id], operand);
    });
    if (sampled.samples.size() == before)
      return false;
    sampled.formula = next.withoutDeadNodes();
    proveRanges(sampled.formula);
    return true;
  }

private:
  NodeId addTable(SampledFormula &sampled, TracedFormula &built, NodeId table, NodeId variable,
                  NodeId operand) const {
    const TracedFormula &formula = sampled.formula;
    const NodeId result = formula.nodes[table].operands[0];
    Samples samples = sample(formula, variable, result, 0);
    // The line halfway between the least and the greatest slope leaves the flattest rest.
    const auto [least, greatest] = samples.slopes();
    Number slope = roundToDigits((least + greatest) / 2, kSlopeDigits, Rounding::Nearest);
    if (Samples rest = sample(formula, variable, result, toDouble(slope));
        takesOutLines && designTable(rest, set, 0).error < 0.9 * designTable(samples, set, 0).error)
      samples = std::move(rest);
    else
      slope = 0;

    const auto [low, high] = samples.range();
    const double steepest = std::max(-samples.slopes().first, samples.slopes().second);
    Node node = makeFunction(Table, operand,
                             {roundToDigits(low, kRangeDigits, Rounding::Down),
                              roundToDigits(high, kRangeDigits, Rounding::Up), steepest});
    node.constant = sampled.samples.size();
    sampled.samples.push_back(std::move(samples));
    const NodeId rest = built.add(std::move(node), formula.origins[table]);
    return slope == 0 ? rest
                      : built.add(makeSum(realType(), {operand, rest}, {slope, 1}, 0),
                                  formula.origins[table]);
  }

  const TfheParameters &set;
  bool takesOutLines;
};

using AddNode = std::function<NodeId(Node)>;

NodeId addTableOf(const AddNode &add, Node function, size_t variable) {
  function.operands[variable] = add(makeFunction(Argument, function.operands[variable]));
  return add(makeFunction(Table, add(std::move(function))));
}

/// max(a, b) is (a + b + |a - b|) / 2. `addDistance` adds the node for |a - b|.
NodeId addMaximum(const AddNode &add, const Node &maximum, const AddNode &addDistance) {
  const std::vector<NodeId> &sides = maximum.operands;
  const NodeId distance =
      addDistance(makeFunction(Abs, add(makeSum(realType(), sides, {1, -1}, 0))));
  const Number half(1, 2);
  return add(makeSum(realType(), {sides[0], sides[1], distance}, {half, half, half}, 0));
}

} // namespace

TracedFormula expandMaxima(const TracedFormula &formula, const std::vector<bool> &secretInputs) {
  if (std::ranges::none_of(formula.nodes, [](const Node &node) { return isFunction(node, Max); }))
    return formula;
  const std::vector<bool> isSecret = formula.spreadFrom(secretInputs);
  TracedFormula expanded = formula.rebuild([&](TracedFormula &built, NodeId id, Node node) {
    const AddNode add = [&](Node part) { return built.add(std::move(part), formula.origins[id]); };
    if (!isSecret[id] || !isFunction(node, Max))
      return add(std::move(node));
    const auto &[low, high] = node.type.range;
    return add(makeFunction(Assume, addMaximum(add, node, add), {low, high}));
  });
  proveRanges(expanded);
  return expanded;
}

TracedFormula askForTables(const TracedFormula &formula, const std::set<Origin> &chosen) {
  TracedFormula asking = formula.rebuild([&](TracedFormula &built, NodeId id, Node node) {
    const AddNode add = [&](Node part) { return built.add(std::move(part), formula.origins[id]); };
    const auto isFixed = [&](NodeId operand) { return isConstant(built.nodes[operand]); };
    if (!chosen.contains(formula.origins[id]))
      return add(std::move(node));
    if (isFunction(node, Max) && std::ranges::none_of(node.operands, isFixed))
      return addMaximum(add, node, [&](Node abs) { return addTableOf(add, std::move(abs), 0); });
    const size_t variable = isFixed(node.operands[0]) ? node.operands.size() - 1 : 0;
    return addTableOf(add, std::move(node), variable);
  });
  proveRanges(asking);
  return asking;
}

SampledFormula sampleTables(const TracedFormula &formula, const std::vector<bool> &secretInputs,
                            const TfheParameters &set, bool takesOutLines) try {
  SampledFormula sampled{formula, {}};
  for (TableSampler sampler(set, takesOutLines); sampler.sampleFirst(sampled, secretInputs);) {
  }
  return sampled;
} catch (const FormulaError &) {
  if (!takesOutLines)
    throw;
  // A line and a table have a wider range than their sum, which a later function may not take.
  return sampleTables(formula, secretInputs, set, false);
}

} // namespace ringsmith::numbers
