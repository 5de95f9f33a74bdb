#include "passes/Model/exact/InputTables.h"

#include "passes/Model/numbers/Exact.h"
#include "passes/Model/numbers/Functions.h"
#include "runtime/common/netlist/Evaluate.h"

#include <algorithm>
#include <deque>

namespace ringsmith::exact {

using numbers::isFunction;
using Function = Formula::Function;

/// In steps. Past this, what remains is computed as it is written.
constexpr size_t kMostTableWork = size_t{1} << 25;

InputTables::InputTables(const numbers::TracedFormula &formula, const std::vector<bool> &isMarked)
    : formula(formula), tables(formula.nodes.size()), uses(formula.countUses()) {
  for (NodeId input = 0; input < formula.inputs; ++input) {
    const NumberType &type = formula.nodes[input].type;
    if (!isMarked[input] || numbers::isModular(type) || !domainOf(input).second.fits_ulong_p())
      continue;
    tables[input].input = input;
    if (!numbers::isReal(type))
      tables[input].line = {1, usualBase(type.range)};
  }
  for (NodeId id = formula.inputs; id < tables.size(); ++id)
    visit(id);
  for (Table &table : tables)
    if (!table.factors.empty())
      collapse(table);
}

std::pair<Integer, Integer> InputTables::domainOf(NodeId input) const {
  const PortForm form = PortForm::of(formula.nodes[input].type, 1);
  return {form.keyOf(form.value.range.low) - form.base,
          form.keyOf(form.value.range.high) - form.base};
}

Integer InputTables::countValues(const Table &table) const {
  const auto [first, last] = domainOf(table.input);
  return last - first + 1;
}

Steps InputTables::tabulate(const Table &table) const {
  const auto &[slope, offset] = table.line.value();
  const auto [first, last] = domainOf(table.input);
  Steps steps{{0}, {slope * first + offset}};
  for (uint64_t point = first.get_ui() + 1; point <= last; ++point)
    steps.append(point, slope * point + offset);
  return steps;
}

Steps InputTables::applyToLine(const Node &node, const Table &operand) const {
  const auto &[slope, offset] = operand.line.value();
  const auto [first, last] = domainOf(operand.input);
  // An entry may change anywhere, and a comparison only about the line's root.
  Integer from = first;
  Integer to = last;
  if (node.function != Function::Entry) {
    const Integer root = slope == 0 ? first : numbers::divideDown(-offset, slope);
    from = std::clamp<Integer>(root, first, last);
    to = std::clamp<Integer>(root + 2, first, last);
  }
  Steps steps;
  Integer argument;
  Integer value;
  const auto visitPoint = [&](const Integer &point) {
    argument = operand.line->slope * point + operand.line->offset;
    applyToIntegers(node, [&](size_t) -> const Integer & { return argument; }, value);
  };
  visitPoint(first);
  steps.append(0, value);
  for (Integer point = from; point <= to; ++point) {
    visitPoint(point);
    steps.append(point.get_ui(), value);
  }
  return steps;
}

void InputTables::multiplyLastTwo(std::vector<Steps> &factors) {
  Steps &product = factors[factors.size() - 2];
  product = multiply(product, factors.back());
  work += product.size();
  factors.pop_back();
}

const Steps &InputTables::collapse(Table &table) {
  while (table.factors.size() > 1)
    multiplyLastTwo(table.factors);
  return table.factors.front();
}

// Only factors of a like size are multiplied, so a long chain of products takes n log n.
void InputTables::multiplyFactors(const Node &node, Table &table) {
  for (const NodeId operand : node.operands) {
    std::vector<Steps> &own = tables[operand].factors;
    std::vector<Steps> more = uses[operand] == 1 ? std::move(own) : own;
    if (more.size() > table.factors.size())
      std::swap(more, table.factors);
    std::ranges::move(more, std::back_inserter(table.factors));
  }
  std::vector<Steps> &factors = table.factors;
  while (factors.size() > 1 && factors[factors.size() - 2].size() <= 2 * factors.back().size())
    multiplyLastTwo(factors);
}

void InputTables::applyToSteps(const Node &node, Table &table) {
  std::deque<Steps> tabulated;
  std::vector<const Steps *> operands;
  size_t steps = 0;
  for (const NodeId operand : node.operands) {
    Table &own = tables[operand];
    operands.push_back(own.factors.empty() ? &tabulated.emplace_back(tabulate(own))
                                           : &collapse(own));
    steps += operands.back()->size();
  }
  work += node.kind == Kind::Sum ? steps : steps * operands.size();
  if (work > kMostTableWork)
    return;
  if (node.kind == Kind::Sum)
    table.factors.push_back(addUp(operands, node.coefficients, node.constant.get_num()));
  else if (node.kind == Kind::Product)
    table.factors.push_back(multiply(*operands[0], *operands[1]));
  else
    table.factors.push_back(combine(operands, [&](const auto &operand, Integer &result) {
      applyToIntegers(node, operand, result);
    }));
}

void InputTables::visit(NodeId id) {
  const Node &node = formula.nodes[id];
  if (node.type.kind != NumberType::Kind::Integer ||
      (node.kind != Kind::Sum && node.kind != Kind::Product && !node.isExactFunction()))
    return;
  Table table{.input = kAny, .compares = node.isExactFunction()};
  bool areLines = true;
  bool areSteps = true;
  for (const NodeId operand : node.operands) {
    const Table &own = tables[operand];
    if (own.input == kNone ||
        (own.input != kAny && table.input != kAny && own.input != table.input))
      return;
    table.input = std::min(table.input, own.input);
    table.compares |= own.compares;
    table.isTabulated |= own.isTabulated;
    areLines &= own.line.has_value();
    areSteps &= !own.factors.empty();
  }
  const auto canTabulate = [&](NodeId operand) {
    return !tables[operand].factors.empty() ||
           (tables[operand].line && countValues(table) <= numbers::kMostTabulated);
  };
  if (node.kind == Kind::Sum && areLines) {
    Line &line = table.line.emplace(Line{0, node.constant.get_num()});
    for (size_t term = 0; term < node.operands.size(); ++term) {
      const Line &own = tables[node.operands[term]].line.value();
      line.slope += node.coefficients[term].get_num() * own.slope;
      line.offset += node.coefficients[term].get_num() * own.offset;
    }
    if (table.input == kAny)
      table.factors.push_back({{0}, {line.offset}});
  } else if (table.input == kAny) {
    return;
  } else if (isFunction(node, Function::Order) &&
             numbers::isReal(formula.nodes[node.operands[0]].type)) {
    table.line = {1, PortForm::of(formula.nodes[table.input].type, 1).base};
  } else if (areLines && (isFunction(node, Function::Negative) ||
                          isFunction(node, Function::Zero) || isFunction(node, Function::Entry))) {
    table.factors.push_back(applyToLine(node, tables[node.operands[0]]));
  } else if (const std::optional<Line> &line = tables[node.operands[0]].line;
             isFunction(node, Function::Among) && line && line->slope == 1) {
    table.factors.push_back(
        Steps::indicator(node.coefficients, line->offset, domainOf(table.input).second));
  } else if (work <= kMostTableWork && std::ranges::all_of(node.operands, canTabulate)) {
    table.isTabulated |= !areSteps;
    if (node.kind == Kind::Product && !table.isTabulated)
      multiplyFactors(node, table);
    else
      applyToSteps(node, table);
    for (const NodeId operand : node.operands)
      if (!table.factors.empty() && !table.isTabulated && --uses[operand] == 0)
        tables[operand].factors = std::vector<Steps>();
  }
  tables[id] = std::move(table);
}

} // namespace ringsmith::exact
