#include "frontend/circ/ExactOperators.h"

#include "dialects/Circuit/Numbers.h"
#include "frontend/circ/NumberOperators.h"
#include "frontend/circ/Operators.h"
#include "frontend/circ/Sequences.h"
#include "runtime/common/netlist/NumberText.h"

#include <set>

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {
namespace {

ScalarType integerType(Location loc) {
  return getScalarType(loc.getContext(), ScalarKind::Integer);
}

/// A number that is negative, 0 or positive as `a - b` is.
Term subtractExactly(Emitter &emitter, Location loc, const Term &a, const Term &b) {
  const Type integer = integerType(loc);
  if (!a.holdsReals() && !b.holdsReals())
    return addMultiple(emitter, loc, integer, a, "-1", b);
  if (a.constant && !b.holdsReals())
    return opposite(emitter, loc, subtractExactly(emitter, loc, b, a));
  if (b.constant && !a.holdsReals()) { // So n < 2.5 is 2 n < 5.
    const Term scale = Term::ofNumber(integer, b.exact().get_den());
    const Value number = emitter.materialize(loc, a);
    const Term scaled =
        emitter.create<ProductOp>(loc, integer, number, emitter.materialize(loc, scale));
    return addMultiple(emitter, loc, integer, scaled, "-1",
                       Term::ofNumber(integer, b.exact().get_num()));
  }
  const Term left = applyFunction(emitter, loc, integer, FunctionKind::Order, a);
  return addMultiple(emitter, loc, integer, left, "-1",
                     applyFunction(emitter, loc, integer, FunctionKind::Order, b));
}

Term compareScalars(Emitter &emitter, Location loc, StringRef symbol, const Term &a,
                    const Term &b) {
  if (a.constant && b.constant)
    return applyBinary(emitter, loc, symbol, emitter.integer(cmp(a.exact(), b.exact())),
                       emitter.integer(0));
  const bool isReversed = symbol == ">" || symbol == "<=";
  const Term holds = symbol == "==" || symbol == "!="
                         ? applyFunction(emitter, loc, integerType(loc), FunctionKind::Zero,
                                         subtractExactly(emitter, loc, a, b))
                         : isLess(emitter, loc, isReversed ? b : a, isReversed ? a : b);
  const Term bit = emitter.toVectors(loc, holds, getBitsType(loc, 1)).withTruth(true);
  return symbol == "==" || symbol.size() == 1 ? bit : applyUnary(emitter, loc, "~", bit);
}

} // namespace

bool isComparison(StringRef symbol) {
  return llvm::is_contained({"==", "!=", "<", "<=", ">", ">="}, symbol);
}

Term isLess(Emitter &emitter, Location loc, const Term &a, const Term &b) {
  return applyFunction(emitter, loc, integerType(loc), FunctionKind::Negative,
                       subtractExactly(emitter, loc, a, b));
}

Term compareNumbers(Emitter &emitter, Location loc, StringRef symbol, const Term &lhs,
                    const Term &rhs) {
  if (getCommonScalar(loc, symbol, lhs.type, rhs.type).isModular())
    fail(loc, "'", symbol, "' does not apply to residues; write them as integers, with '%'");
  const Term left = toNumbers(emitter, loc, symbol, lhs);
  const Term each = pairNumbers(
      emitter, loc, symbol, left, toNumbers(emitter, loc, symbol, rhs),
      [&](const Term &a, const Term &b) { return compareScalars(emitter, loc, symbol, a, b); });
  if (!lhs.isArray() || !rhs.isArray() || (symbol != "==" && symbol != "!="))
    return each;
  return joinBits(emitter, loc, each, /*isAny=*/symbol == "!=");
}

std::optional<Term> findInSet(Emitter &emitter, Location loc, const Term &lhs, const Term &rhs) {
  const auto &[key, set] = lhs.isArray() ? std::tie(rhs, lhs) : std::tie(lhs, rhs);
  const auto isWhole = [&](Type type) {
    return type.isIndex() || (isa<ScalarType>(type) && convertsTo(type, integerType(loc)));
  };
  if (key.constant || !key.isNumbers() || !isWhole(key.type) || !set.isArray() || !set.constant ||
      set.isText() || !isWhole(getItemType(set.type)))
    return std::nullopt;
  const Term numbers = toNumbers(emitter, loc, "==", set);
  std::set<Number> members;
  for (const Attribute member : cast<ArrayAttr>(numbers.constant))
    members.insert(Term{getItemType(numbers.type), member, {}}.exact());
  OpBuilder &builder = emitter.getBuilder();
  SmallVector<Attribute> rising;
  for (const Number &member : members)
    rising.push_back(builder.getStringAttr(formatExact(member)));
  const Term found = emitter.create<FunctionOp>(loc, integerType(loc), FunctionKind::Among,
                                                key.value, builder.getArrayAttr(rising));
  return emitter.toVectors(loc, found, getBitsType(loc, 1)).withTruth(true);
}

Term toTruths(Emitter &emitter, Location loc, StringRef name, const Term &term) {
  if (term.holdsBits())
    return term;
  if (term.isWires() || !convertsTo(getLeafType(term.type), integerType(loc)))
    fail(loc, "'", name, "' takes a bit or an integer, not ", spell(term.type));
  const Term truths = applyToNumbers(emitter, loc, "!=", term, emitter.integer(0));
  return emitter.convert(loc, truths, withLeafType(term.type, getBitsType(loc, 1))).withTruth(true);
}

Term chooseNumbers(Emitter &emitter, Location loc, const Term &condition, const Term &first,
                   const Term &second) {
  const auto [chosen, other] = meetNumbers(emitter, loc, first, second);
  const Type leaf = getCommonScalar(loc, "?", chosen.type, other.type);
  const auto widen = [&](const Term &branch) {
    return emitter.convert(loc, branch, withLeafType(branch.type, leaf));
  };
  const Term left = widen(chosen);
  if (condition.isInteger())
    return emitter.select(loc, condition, left, emitter.convert(loc, other, left.type));
  if (condition.isArray() || condition.holdsReals())
    fail(loc, "the condition of '?' is a bit or an integer, not ", spell(condition.type),
         condition.isArray() ? "" : "; a comparison with a gap must stand in its place");
  const Term isSet =
      emitter.toIntegers(loc, toTruths(emitter, loc, "?", condition).withSign(false));
  return pairNumbers(emitter, loc, "?", left, widen(other), [&](const Term &a, const Term &b) {
    return applyFunction(emitter, loc, leaf, FunctionKind::Select, {isSet, a, b});
  });
}

Term divideExactly(Emitter &emitter, Location loc, StringRef name, const Term &lhs,
                   const Term &rhs) {
  const ScalarType type = getCommonScalar(loc, name, lhs.type, rhs.type);
  if (!convertsTo(type, getScalarType(loc.getContext(), NotationKind::Decimal)))
    fail(loc, "'", name, "' takes integers or decimals, not ", spell(lhs.type), " and ",
         spell(rhs.type));
  const Term left = toNumbers(emitter, loc, name, lhs);
  return pairNumbers(
      emitter, loc, name, left, toNumbers(emitter, loc, name, rhs),
      [&](const Term &a, const Term &b) {
        return name == "%"
                   ? applyFunction(emitter, loc, type, FunctionKind::Remainder, {a, b})
                   : applyFunction(emitter, loc, integerType(loc), FunctionKind::Quotient, {a, b});
      });
}

Term pickItem(Emitter &emitter, Location loc, const Term &sequence, const Term &index) {
  if (index.isArray() || (!index.isWires() && !convertsTo(index.type, integerType(loc)) &&
                          !index.holds(NotationKind::Enum)))
    fail(loc, "an index is an int, an integer, an enumeration or a bit vector, not ",
         spell(index.type));
  const Term position = index.isWires() ? emitter.toIntegers(loc, index) : index;
  const Term array = sequence.isArray()
                         ? sequence
                         : emitter.generate(loc, countItems(sequence.type), [&](const Term &at) {
                             return extractPart(emitter, loc, sequence, {at, std::nullopt});
                           });
  const Term numbers =
      array.isWires() ? emitter.toIntegers(loc, array) : toNumbers(emitter, loc, "[]", array);
  const Value source = emitter.materialize(loc, numbers);
  const Term item = emitter.create<PickOp>(loc, getItemType(numbers.type), source,
                                           emitter.materialize(loc, position));
  return array.isWires()
             ? emitter.toVectors(loc, item, getLeafType(array.type)).withTruth(array.isTruth)
             : item;
}

Term joinBits(Emitter &emitter, Location loc, const Term &bits, bool isAny) {
  const Term all = applyCast(emitter, loc, bits, getBitsType(loc, countWires(bits.type)));
  const std::function<Term(int64_t, int64_t)> join = [&](int64_t first, int64_t count) {
    if (count == 1)
      return extractPart(emitter, loc, all, {emitter.integer(first), std::nullopt});
    const Term left = join(first, count / 2);
    return applyBinary(emitter, loc, isAny ? "|" : "&", left,
                       join(first + count / 2, count - count / 2));
  };
  return join(0, countWires(bits.type)).withTruth(bits.isTruth);
}

} // namespace ringsmith::circ
