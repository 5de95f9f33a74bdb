#include "passes/Model/exact/NumberArithmetic.h"

#include "passes/Model/numbers/Fold.h"
#include "passes/Model/numbers/Functions.h"
#include "passes/Model/numbers/Ranges.h"

#include <algorithm>

namespace ringsmith::exact {

using numbers::isModular;
using numbers::isSameKind;
using numbers::makeNode;
using numbers::makeSum;

/// No ring has room for more levels, at any width.
constexpr int kMostLevels = 120;
/// A term of a sum takes the compiler this part of the time that a node does.
constexpr size_t kTermsPerOperation = 8;

NumberArithmetic::NumberArithmetic(uint64_t maxRows, size_t mostSize)
    : Arithmetic(mostSize), known(numbers::ByContent{&formula}) {
  formula.maxRows = maxRows;
}

Value NumberArithmetic::addInput(const NumberType &type, bool isSecret) {
  spend(1);
  formula.add(makeNode(Kind::Input, type), origin);
  facts.push_back({type.range, isSecret ? 0 : -1});
  return Netlist::input(formula.inputs++);
}

Value NumberArithmetic::intern(Node node) {
  const bool isResidue = isModular(node.type);
  int rank = node.kind == Kind::RowShift || node.kind == Kind::RowFirst ? 0 : -1;
  for (const NodeId operand : node.operands)
    rank = std::max(rank, facts[operand].rank);
  rank += node.kind == Kind::Product && rank >= 0 ? 1 : 0;
  if (rank > kMostLevels)
    throw numbers::FormulaError{origin, "in a ring of numbers this is more than " +
                                            std::to_string(kMostLevels) + " products deep"};
  const NodeId id = formula.add(std::move(node), origin);
  if (!isResidue)
    formula.nodes[id].type.range = numbers::boundNode(formula, id);
  if (const auto [equal, isNew] = known.insert(id); !isNew) {
    formula.nodes.pop_back();
    formula.origins.pop_back();
    return Netlist::input(*equal);
  }
  facts.push_back({formula.nodes[id].type.range, rank});
  spend(1 + formula.nodes[id].operands.size() / kTermsPerOperation);
  return Netlist::input(id);
}

std::optional<Number> NumberArithmetic::constantOf(Value value) const {
  if (value < 2)
    return value;
  const Node &node = formula.nodes[idOf(value)];
  if (node.kind != Kind::Sum || !node.operands.empty())
    return std::nullopt;
  return value % 2 == 0 ? node.constant : Number(1 - node.constant);
}

Value NumberArithmetic::within(Value value, const Interval &range) {
  if (value < 2 || isModular(formula.nodes[idOf(value)].type))
    return value;
  const Interval claim = value % 2 == 0 ? range : Interval{1 - range.high, 1 - range.low};
  Facts &own = facts[idOf(value)];
  if (own.range.low < claim.low || own.range.high > claim.high) {
    own.range = {std::max(own.range.low, claim.low), std::min(own.range.high, claim.high)};
    own.assumed.reset();
  }
  return value;
}

Value NumberArithmetic::sum(std::span<const Term> terms, const Number &constant,
                            const NumberType &type) {
  Node node = makeSum(type, {}, {}, constant);
  std::map<NodeId, Number> weights;
  for (const auto &[value, weight] : terms) {
    if (const std::optional<Number> fixed = constantOf(value)) {
      node.constant += weight * *fixed;
    } else if (value % 2 == 0) {
      weights[idOf(value)] += weight;
    } else {
      node.constant += weight;
      weights[idOf(value)] -= weight;
    }
  }
  Interval range{node.constant, node.constant};
  for (auto &[operand, weight] : weights) {
    if (weight == 0)
      continue;
    const auto &[low, high] = facts[operand].range;
    range.low += weight * (weight < 0 ? high : low);
    range.high += weight * (weight < 0 ? low : high);
    node.operands.push_back(operand);
    node.coefficients.push_back(std::move(weight));
  }
  const bool isZeroOrOne = node.constant == 0 || node.constant == 1;
  if (node.operands.empty() && isZeroOrOne)
    return node.constant.get_num().get_ui();
  if (node.operands.size() == 1 && isZeroOrOne && node.coefficients[0] == 1 - 2 * node.constant &&
      isSameKind(formula.nodes[node.operands[0]].type, type))
    return Netlist::input(node.operands[0]) ^ node.constant.get_num().get_ui();
  return within(intern(std::move(node)), range);
}

Value NumberArithmetic::sum(std::span<const Term> terms, const Number &constant) {
  return sum(terms, constant, NumberType());
}

Value NumberArithmetic::product(Value a, Value b, const NumberType &type) {
  if (constantOf(b))
    std::swap(a, b);
  if (const std::optional<Number> factor = constantOf(a))
    return sum(std::array{Term{b, *factor}}, 0, type);
  // (1 - x) y is y - xy. That shares xy, and 1 - x would need a transform of its own.
  if (b % 2 != 0)
    std::swap(a, b);
  if (a % 2 != 0)
    return sum(std::array{Term{b, 1}, Term{product(a ^ 1, b, type), -1}}, 0, type);
  const auto key = std::tuple(std::min(a, b), std::max(a, b), type.kind);
  if (const auto made = products.find(key); made != products.end() && !isModular(type))
    return made->second;
  const NodeId lhs = assumeRange(idOf(a));
  return products[key] = intern(makeNode(Kind::Product, type, {lhs, assumeRange(idOf(b))}));
}

Value NumberArithmetic::product(Value a, Value b) { return product(a, b, NumberType()); }

Value NumberArithmetic::both(Value a, Value b) {
  return a == b ? a : a == (b ^ 1) ? 0 : within(product(a, b), {0, 1});
}

Value NumberArithmetic::differ(Value a, Value b) {
  if (std::min(a, b) < 2 || a / 2 == b / 2)
    return a ^ b;
  const Value x = a & ~1U;
  const Value y = b & ~1U;
  return within(sum(std::array{Term{x, 1}, Term{y, 1}, Term{product(x, y), -2}}, 0), {0, 1}) ^
         ((a ^ b) & 1);
}

// Two products, which the sum and the carry share.
GateBuilder::TwoBits NumberArithmetic::addThree(Value x, Value y, Value z) {
  const Value half = differ(x, y);
  const Value first = both(x, y);
  const Value carry = either(first, both(half, z));
  return {carry, differ(half, z)};
}

NodeId NumberArithmetic::assumeRange(NodeId id) {
  if (isModular(formula.nodes[id].type) || facts[id].range == formula.nodes[id].type.range)
    return id;
  if (!facts[id].assumed) {
    Node node = numbers::makeFunction(Formula::Function::Assume, id,
                                      {facts[id].range.low, facts[id].range.high});
    node.type = formula.nodes[id].type;
    const NodeId assumed = idOf(intern(std::move(node)));
    facts[id].assumed = assumed;
  }
  return facts[id].assumed.value();
}

NodeId NumberArithmetic::nodeOf(Value value, const NumberType &type) {
  if (value < 2)
    return idOf(intern(makeSum(type, {}, {}, value)));
  const NodeId id = assumeRange(idOf(value));
  if (value % 2 == 0 && isSameKind(formula.nodes[id].type, type))
    return id;
  return idOf(intern(makeSum(type, {id}, {value % 2 == 0 ? 1 : -1}, value % 2)));
}

Value NumberArithmetic::add(Node node, std::span<const std::pair<Value, NumberType>> operands) {
  node.operands.clear();
  for (const auto &[value, type] : operands)
    node.operands.push_back(nodeOf(value, type));
  return intern(std::move(node));
}

Value NumberArithmetic::add(Kind kind, std::optional<Value> operand, const Number &constant) {
  Node node = makeNode(kind, {});
  node.constant = constant;
  if (!operand)
    return intern(std::move(node));
  // A sum apart, these give back a constant, and pass 1 - x on.
  if (kind != Kind::RowSum && *operand < 2)
    return *operand;
  const Value flip = kind == Kind::RowSum ? 0 : *operand % 2;
  return add(std::move(node), std::array{std::pair(*operand ^ flip, NumberType())}) ^ flip;
}

numbers::TracedFormula
NumberArithmetic::finish(std::span<const std::pair<Value, NumberType>> outputs) {
  for (const auto &[value, type] : outputs)
    formula.outputs.push_back(nodeOf(value, type));
  numbers::TracedFormula folded = numbers::fold(formula, numbers::Sums::Join);
  numbers::proveRanges(folded);
  return folded;
}

} // namespace ringsmith::exact
