#include "frontend/circ/Arithmetic.h"

#include "frontend/circ/ExactOperators.h"
#include "frontend/circ/Operators.h"
#include "frontend/circ/Sequences.h"
#include "frontend/circ/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {
namespace {

Term bitOf(Emitter &emitter, Location loc, const Term &vector, int64_t index) {
  return extractPart(emitter, loc, vector, {emitter.integer(index), std::nullopt});
}

Term copiesOf(Emitter &emitter, Location loc, const Term &bit, int64_t count) {
  const Term copies = emitter.generate(loc, count, [&](const Term &) { return bit; });
  return applyCast(emitter, loc, copies, getBitsType(loc, count));
}

Term convertLike(Emitter &emitter, Location loc, const Term &term, const Term &model) {
  if (!model.isSigned || !term.isInteger())
    return emitter.convert(loc, term, model.type);
  const auto width = static_cast<unsigned>(circuit::countWires(model.type));
  if (term.constant) {
    if (!term.number().isSignedIntN(width))
      fail(loc, llvm::toString(term.number(), 10, true), " does not fit a signed ",
           spell(model.type));
    return {model.type, IntegerAttr::get(model.type, term.number().sextOrTrunc(width)), {}};
  }
  // Adding half the range makes it unsigned, so that the conversion checks that it fits.
  const unsigned narrow = std::min(width, 62U);
  const Term half = emitter.integer(int64_t{1} << (narrow - 1));
  const Term shifted =
      emitter.convert(loc, applyBinary(emitter, loc, "+", term, half), getBitsType(loc, narrow));
  return extend(emitter, loc, applyBinary(emitter, loc, "^", shifted, half).withSign(true), width);
}

WordKind wordKindOf(StringRef symbol) {
  return llvm::StringSwitch<WordKind>(symbol)
      .Case("+", WordKind::Add)
      .Case("-", WordKind::Sub)
      .Case("*", WordKind::Mul)
      .Case("/", WordKind::Div)
      .Case("%", WordKind::Rem)
      .Case("==", WordKind::Equal)
      .Case("!=", WordKind::NotEqual)
      .Case("<", WordKind::Less)
      .Case("<=", WordKind::LessEqual)
      .Case(">", WordKind::Greater)
      .Default(WordKind::GreaterEqual);
}

} // namespace

std::pair<Term, Term> unify(Emitter &emitter, Location loc, StringRef what, const Term &lhs,
                            const Term &rhs) {
  const Term &typed = lhs.isWires() ? lhs : rhs;
  if (!typed.isWires())
    fail(loc, "'", what, "' needs a known number of bits, but got ", spell(typed.type),
         "; state the width with 'as'");
  if (lhs.isWires() && rhs.isWires() && lhs.type != rhs.type)
    fail(loc, "'", what, "' needs operands of one type, got ", spell(lhs.type), " and ",
         spell(rhs.type));
  if (lhs.isWires() && rhs.isWires() && lhs.isSigned != rhs.isSigned)
    fail(loc, "'", what, "' needs both operands signed, or neither");
  const Term left = convertLike(emitter, loc, lhs, typed);
  return {left.withSign(typed.isSigned),
          convertLike(emitter, loc, rhs, typed).withSign(typed.isSigned)};
}

Term applyArithmetic(Emitter &emitter, Location loc, StringRef symbol, const Term &lhs,
                     const Term &rhs) {
  if (lhs.isArray() && rhs.isArray() && (symbol == "==" || symbol == "!=")) {
    const auto [left, right] = unify(emitter, loc, symbol, lhs, rhs);
    const Type whole = getBitsType(loc, circuit::countWires(left.type));
    const Term first = applyCast(emitter, loc, left, whole);
    return applyArithmetic(emitter, loc, symbol, first, applyCast(emitter, loc, right, whole));
  }
  for (const Term *operand : {&lhs, &rhs})
    if (operand->isArray())
      fail(loc, "'", symbol, "' applies to ints and bit vectors, not to ", spell(operand->type));
  const auto [left, right] = unify(emitter, loc, symbol, lhs, rhs);
  const int64_t width = circuit::countWires(left.type);
  const WordKind kind = wordKindOf(symbol);
  if (width > WordOp::mostBits(kind))
    fail(loc, "'", symbol, "' takes at most ", WordOp::mostBits(kind), " bits, got ", width);
  if (WordOp::divides(kind) && right.constant && right.number().isZero())
    fail(loc, "this divides by 0");
  const bool compares = WordOp::compares(kind);
  const Value first = emitter.materialize(loc, left);
  return emitter
      .create<WordOp>(loc, getBitsType(loc, compares ? 1 : width), kind, first,
                      emitter.materialize(loc, right),
                      (compares || WordOp::divides(kind)) && left.isSigned)
      .withSign(left.isSigned && !compares);
}

Term choose(Emitter &emitter, Location loc, const Term &condition, const Term &chosen,
            const Term &other) {
  if (chosen.isText() || other.isText())
    return choose(emitter, loc, condition, meetText(loc, chosen, other.type),
                  meetText(loc, other, chosen.type));
  if (condition.isInteger() && chosen.isInteger() && other.isInteger())
    return emitter.select(loc, condition, chosen, other);
  if (chosen.isNumbers() || other.isNumbers() || countsAsNumber(chosen, other) ||
      countsAsNumber(other, chosen) ||
      (!condition.isInteger() && !chosen.isWires() && !other.isWires()))
    return chooseNumbers(emitter, loc, condition, chosen, other);
  if (isa<ScalarType>(condition.type))
    return choose(emitter, loc, toTruths(emitter, loc, "?", condition), chosen, other);
  auto apply = [&](StringRef symbol, const Term &lhs, const Term &rhs) {
    return applyBinary(emitter, loc, symbol, lhs, rhs);
  };
  const Term isSet = condition.isInteger() ? apply("!=", condition, emitter.integer(0)) : condition;
  if (!isSet.isInteger() && !isSet.type.isInteger(1))
    fail(loc, "the condition of '?' is a bit or an int, not ", spell(isSet.type));

  const auto [a, b] = unify(emitter, loc, "?", chosen, other);
  const Term bit = emitter.convert(loc, isSet, getBitsType(loc, 1));
  const Term mask = copiesOf(emitter, loc, bit, circuit::countWires(a.type));
  return apply("^", b,
               apply("&", applyCast(emitter, loc, mask, a.type).withSign(a.isSigned),
                     apply("^", a, b)))
      .withTruth(chosen.isTruth || other.isTruth);
}

Term extend(Emitter &emitter, Location loc, const Term &number, int64_t width) {
  if (!isBits(number.type))
    fail(loc, "'extend' takes a bit vector, not ", spell(number.type));
  const int64_t had = circuit::countWires(number.type);
  if (width < had)
    fail(loc, "cannot extend ", spell(number.type), " to ", width, " bits; take a slice instead");
  if (width == had)
    return number;
  const Term top = number.isSigned
                       ? copiesOf(emitter, loc, bitOf(emitter, loc, number, had - 1), width - had)
                       : emitter.convert(loc, emitter.integer(0), getBitsType(loc, width - had));
  return applyBinary(emitter, loc, "++", top, number).withSign(number.isSigned);
}

} // namespace ringsmith::circ
