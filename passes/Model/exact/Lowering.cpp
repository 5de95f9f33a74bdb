#include "passes/Model/exact/Lowering.h"

#include "passes/Model/numbers/Exact.h"

#include <algorithm>
#include <limits>

namespace ringsmith::exact {
namespace {

using Function = Formula::Function;

Interval scaledRange(const Interval &range, const Integer &factor) {
  return factor < 0 ? Interval{factor * range.high, factor * range.low}
                    : Interval{factor * range.low, factor * range.high};
}

void addTo(BitSum &sum, const BitSum &more) {
  for (const auto &[bit, weight] : more.weights)
    sum.add(bit, weight);
  sum.constant += more.constant;
  sum.range = {sum.range.low + more.range.low, sum.range.high + more.range.high};
}

BitSum constantSum(const Integer &value) { return {{}, value, {value, value}}; }

} // namespace

Lowering::Lowering(const Source &source, Arithmetic &arithmetic, Carries carries)
    : source(source), arithmetic(arithmetic), words(arithmetic, carries),
      digits(source.formula.inputs), known(source.formula.nodes.size()) {}

void Lowering::run(const std::function<void()> &work) {
  for (std::vector pending{work}; !pending.empty();) {
    try {
      nesting = 0;
      pending.back()();
      pending.pop_back();
    } catch (const Postponed &deeper) {
      pending.push_back(deeper.work);
    }
  }
}

const Word &Lowering::bits(NodeId id) {
  if (!known[id])
    descend(
        id, [&] { known[id] = std::make_unique<Word>(computeBits(id)); }, [this, id] { bits(id); });
  return *known[id];
}

BitSum Lowering::sumOf(NodeId id, const Integer &factor) {
  return BitSum::of(bits(id), scaledRange(source.range(id), factor), factor);
}

Value Lowering::bit(NodeId id) { return words.add(sumOf(id), 0, 1).bits[0]; }

Word Lowering::reduce(const BitSum &sum, const NumberType &type) {
  if (!numbers::isModular(type))
    return words.add(sum);
  return words.divide(sum, constantSum(type.modulus())).remainder;
}

Lowering::Sides Lowering::takeSides(const std::map<NodeId, Integer> &terms, Integer constant) {
  Integer divisor;
  for (const auto &[id, weight] : terms)
    divisor = gcd(divisor, weight);
  divisor = std::max<Integer>(divisor, 1);
  Sides sides{constantSum(0), constantSum(0), constant % divisor == 0};
  for (const auto &[id, weight] : terms)
    addTo(weight > 0 ? sides.left : sides.right, sumOf(id, abs(weight) / divisor));
  constant = numbers::divideDown(constant, divisor);
  // The constant is alone on a side that has nothing else, or joins the longer sum.
  const size_t left = sides.left.weights.size();
  const size_t right = sides.right.weights.size();
  if (left == 0 || (right != 0 && left >= right))
    addTo(sides.left, constantSum(constant));
  else
    addTo(sides.right, constantSum(-constant));
  return sides;
}

Lowering::Sides Lowering::takeSides(NodeId id) {
  const Node &node = source[id];
  if (node.kind != Kind::Sum || findTable(id) != nullptr ||
      (!source.isSecret[id] && !arithmetic.isModuloTwo()))
    return takeSides({{id, 1}}, 0);
  std::map<NodeId, Integer> terms;
  for (size_t term = 0; term < node.operands.size(); ++term)
    terms[node.operands[term]] += node.coefficients[term].get_num();
  return takeSides(terms, node.constant.get_num());
}

Value Lowering::isNegative(NodeId id) {
  const Sides sides = takeSides(id);
  return words.less(sides.left, sides.right);
}

Value Lowering::isLess(NodeId a, NodeId b) {
  const BitSum left = sumOf(a);
  return words.less(left, sumOf(b));
}

Lowering::Index Lowering::indexOf(NodeId id) {
  if (const InputTables::Table &table = source.tables.value()[id];
      table.line && table.line->slope == 1 && digits[table.input])
    return {*digits[table.input], table.line->offset};
  const Word word = words.add(sumOf(id));
  return {indices.try_emplace(id, arithmetic, word.bits).first->second, word.base};
}

Steps Lowering::entriesOf(const Node &entry, const Index &index) const {
  const auto &[low, high] = source.range(entry.operands[0]);
  Steps steps{{0}, {entry.coefficients[low.get_num().get_ui()].get_num()}};
  for (Integer at = low.get_num() + 1; at <= high; ++at)
    steps.append(Integer(at - index.offset).get_ui(), entry.coefficients[at.get_ui()].get_num());
  return steps;
}

std::pair<std::vector<NodeId>, Values> Lowering::findChosen(const Node &element) {
  const Index index = indexOf(element.operands[0]);
  const auto &[low, high] = source.range(element.operands[0]);
  std::pair<std::vector<NodeId>, Values> found;
  for (Integer at = low.get_num(); at <= high; ++at) {
    found.first.push_back(element.operands[1 + at.get_ui()]);
    found.second.push_back(
        index.digits.evaluate(Steps::indicator(Integer(at - index.offset).get_ui())));
  }
  return found;
}

Value Lowering::isAmong(NodeId id, std::span<const Number> members) {
  if (bits(id).bits.size() < std::numeric_limits<uint64_t>::digits) {
    const Index index = indexOf(id);
    return index.digits.evaluate(
        Steps::indicator(members, index.offset, source.range(id).high.get_num() - index.offset));
  }
  const BitSum value = sumOf(id);
  Values matches;
  for (const Number &member : members)
    if (member >= value.range.low && member <= value.range.high)
      matches.push_back(words.equal(value, constantSum(member.get_num())));
  return arithmetic.unite(matches);
}

Word Lowering::divide(const Node &node) {
  const BitSum dividend = sumOf(node.operands[0]);
  const Words::Division both = words.divide(dividend, sumOf(node.operands[1]));
  return words.add(BitSum::of(node.function == Function::Quotient ? both.quotient : both.remainder,
                              node.type.range));
}

Word Lowering::applyFunction(NodeId id) {
  const Node &node = source[id];
  const NodeId first = node.operands.front();
  const NodeId last = node.operands.back();
  const auto choose = [&](Value condition, const BitSum &chosen, NodeId other) {
    return words.choose(condition, chosen, sumOf(other), node.type.range);
  };
  const auto reduced = [&](NodeId item) {
    return numbers::isSameKind(source[item].type, node.type)
               ? sumOf(item)
               : BitSum::of(reduce(sumOf(item), node.type), node.type.range);
  };
  switch (node.function) {
  case Function::Negative:
    return {{isNegative(first)}, 0};
  case Function::Zero: {
    const Sides sides = takeSides(first);
    return {{sides.mayBeEqual ? words.equal(sides.left, sides.right) : 0}, 0};
  }
  case Function::Xor: {
    const Value left = bit(first);
    return {{arithmetic.differ(left, bit(last))}, 0};
  }
  case Function::Bit: {
    if (!twosComplements.contains(first)) {
      const size_t width = bitWidth(source.range(first).magnitude().get_num()) + 1;
      Values all = words.add(sumOf(first), 0, width).bits;
      twosComplements[first] = std::move(all);
    }
    const Values &all = twosComplements[first];
    return {{all[std::min(node.coefficients[0].get_num().get_ui(), all.size() - 1)]}, 0};
  }
  case Function::Abs: {
    const Value isBelow = isNegative(first);
    return choose(isBelow, sumOf(first, -1), first);
  }
  case Function::Max: {
    const Value isBelow = isLess(first, last);
    return choose(isBelow, sumOf(last), first);
  }
  case Function::Select: {
    const Value condition = bit(first);
    const BitSum chosen = reduced(node.operands[1]);
    return words.choose(condition, chosen, reduced(last), node.type.range);
  }
  case Function::Quotient:
  case Function::Remainder:
    return divide(node);
  case Function::Entry: {
    const Index index = indexOf(first);
    return index.digits.evaluateBits(entriesOf(node, index), node.type.range);
  }
  case Function::Element: {
    const auto [items, isChosen] = findChosen(node);
    std::vector<BitSum> sums;
    std::ranges::transform(items, std::back_inserter(sums), reduced);
    return words.pick(isChosen, sums, node.type.range);
  }
  case Function::Among:
    return {{isAmong(first, node.coefficients)}, 0};
  case Function::Order:
    if (first < source.formula.inputs && numbers::isReal(source[first].type))
      return bits(first);
    [[fallthrough]];
  default:
    source.formula.fail(id, "this function has no exact bits");
  }
}

Word Lowering::computeBits(NodeId id) {
  const Node &node = source[id];
  const Interval &range = node.type.range;
  if (!numbers::isReal(node.type) && range.low == range.high)
    return {{}, range.low.get_num()};
  if (std::optional<Word> given = findGivenBits(id))
    return std::move(*given);
  if (const Steps *table = findTable(id))
    return digits[source.tables.value()[id].input]->evaluateBits(*table, range);
  if (node.kind == Kind::Function)
    return applyFunction(id);
  if (node.kind == Kind::Product) {
    const Word &lhs = bits(node.operands[0]);
    const Number most =
        source.range(node.operands[0]).magnitude() * source.range(node.operands[1]).magnitude();
    return reduce(words.multiply(lhs, bits(node.operands[1]),
                                 numbers::isModular(node.type) ? Interval{-most, most} : range),
                  node.type);
  }
  if (node.kind != Kind::Sum)
    source.formula.fail(id, "this value has no exact bits");
  BitSum sum = constantSum(node.constant.get_num());
  for (size_t term = 0; term < node.operands.size(); ++term)
    addTo(sum, sumOf(node.operands[term], node.coefficients[term].get_num()));
  return reduce(sum, node.type);
}

} // namespace ringsmith::exact
