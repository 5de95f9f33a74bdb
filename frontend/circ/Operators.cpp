#include "frontend/circ/Operators.h"

#include "dialects/Circuit/IndexArithmetic.h"

#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {

static std::optional<IndexKind> getIndexKind(StringRef symbol) {
  using enum IndexKind;
  static const std::pair<StringRef, IndexKind> kinds[] = {
      {"+", Add},  {"-", Sub},        {"*", Mul},     {"/", Div},
      {"%", Mod},  {"<<", Shl},       {">>", Shr},    {"&", And},
      {"|", Or},   {"^", Xor},        {"==", Equal},  {"!=", NotEqual},
      {"<", Less}, {"<=", LessEqual}, {">", Greater}, {">=", GreaterEqual}};
  for (const auto &[spelling, kind] : kinds)
    if (spelling == symbol)
      return kind;
  return std::nullopt;
}

static std::optional<ShiftKind> getShiftKind(StringRef symbol) {
  return llvm::StringSwitch<std::optional<ShiftKind>>(symbol)
      .Case("<<", ShiftKind::Left)
      .Case(">>", ShiftKind::Right)
      .Case("<<<", ShiftKind::RotateLeft)
      .Case(">>>", ShiftKind::RotateRight)
      .Default(std::nullopt);
}

static void requireWidth(Location loc, StringRef symbol, const Term &term) {
  if (!term.isWires())
    fail(loc, "'", symbol, "' needs a known number of bits, but got ", spell(term.type),
         "; state the width with 'as'");
}

static Term applyToIntegers(Emitter &emitter, Location loc, IndexKind kind, const Term &lhs,
                            const Term &rhs) {
  if (!lhs.constant || !rhs.constant) {
    const Value left = emitter.materialize(loc, lhs);
    return emitter.create<IndexOp>(loc, kind, left, emitter.materialize(loc, rhs));
  }
  llvm::Expected<APInt> result = evaluateIndex(kind, lhs.number(), rhs.number());
  if (!result)
    fail(loc, toString(result.takeError()));
  return Term::ofInteger(loc.getContext(), *result);
}

static Term applyGate(Emitter &emitter, Location loc, StringRef symbol, const Term &lhs,
                      const Term &rhs) {
  const Term &typed = lhs.isWires() ? lhs : rhs;
  requireWidth(loc, symbol, typed);
  if (lhs.isWires() && rhs.isWires() && lhs.type != rhs.type)
    fail(loc, "'", symbol, "' needs operands of one type, got ", spell(lhs.type), " and ",
         spell(rhs.type));
  const Value left = emitter.materialize(loc, emitter.convert(loc, lhs, typed.type));
  const Value right = emitter.materialize(loc, emitter.convert(loc, rhs, typed.type));
  if (symbol == "^")
    return emitter.create<XorOp>(loc, left, right);
  return symbol == "&" ? emitter.create<AndOp>(loc, left, right)
                       : emitter.create<OrOp>(loc, left, right);
}

static Term concatenate(Emitter &emitter, Location loc, const Term &lhs, const Term &rhs) {
  requireWidth(loc, "++", lhs);
  requireWidth(loc, "++", rhs);
  if (lhs.isArray() != rhs.isArray() || getItemType(lhs.type) != getItemType(rhs.type))
    fail(loc, "'++' joins two bit vectors, or two arrays with one type of element, but got ",
         spell(lhs.type), " and ", spell(rhs.type));
  const int64_t items = countItems(lhs.type) + countItems(rhs.type);
  const Type type =
      lhs.isArray() ? getArrayType(loc, items, getItemType(lhs.type)) : getBitsType(loc, items);
  const SmallVector<Value> parts{emitter.materialize(loc, lhs), emitter.materialize(loc, rhs)};
  return emitter.create<ConcatOp>(loc, type, parts);
}

Term applyUnary(Emitter &emitter, Location loc, StringRef symbol, const Term &operand) {
  if (operand.isInteger())
    return applyBinary(emitter, loc, "-", emitter.integer(symbol == "~" ? -1 : 0), operand);
  if (symbol != "~")
    fail(loc, "'", symbol, "' applies to a compile-time int, not to ", spell(operand.type));
  requireWidth(loc, symbol, operand);
  return emitter.create<NotOp>(loc, emitter.materialize(loc, operand));
}

Term applyBinary(Emitter &emitter, Location loc, StringRef symbol, const Term &lhs,
                 const Term &rhs) {
  const std::optional<IndexKind> arithmetic = getIndexKind(symbol);
  if (arithmetic && lhs.isInteger() && rhs.isInteger())
    return applyToIntegers(emitter, loc, *arithmetic, lhs, rhs);
  if (symbol == "^" || symbol == "&" || symbol == "|")
    return applyGate(emitter, loc, symbol, lhs, rhs);
  if (symbol == "++")
    return concatenate(emitter, loc, lhs, rhs);
  const std::optional<ShiftKind> shift = getShiftKind(symbol);
  if (!shift)
    fail(loc, "'", symbol, "' applies to compile-time ints, not to ", spell(lhs.type), " and ",
         spell(rhs.type));
  requireInteger(loc, rhs, "the amount of a shift");
  requireWidth(loc, symbol, lhs);
  const Value input = emitter.materialize(loc, lhs);
  return emitter.create<ShiftOp>(loc, *shift, input, emitter.materialize(loc, rhs));
}

Term applyCast(Emitter &emitter, Location loc, const Term &term, Type type) {
  if (term.isInteger() && isWires(type))
    return applyCast(emitter, loc, emitter.convert(loc, term, getBitsType(loc, countWires(type))),
                     type);
  if (term.type == type || !term.isWires() || !isWires(type))
    return emitter.convert(loc, term, type);
  if (countWires(term.type) != countWires(type))
    fail(loc, "'as' keeps the number of bits, but ", spell(term.type), " has ",
         countWires(term.type), " and ", spell(type), " has ", countWires(type));
  return emitter.create<CastOp>(loc, type, emitter.materialize(loc, term));
}

} // namespace ringsmith::circ
