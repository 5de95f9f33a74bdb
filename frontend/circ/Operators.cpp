#include "frontend/circ/Operators.h"

#include "dialects/Circuit/IndexArithmetic.h"
#include "dialects/Circuit/Numbers.h"
#include "frontend/circ/Arithmetic.h"
#include "frontend/circ/ExactOperators.h"
#include "frontend/circ/NumberOperators.h"
#include "frontend/circ/Sequences.h"
#include "frontend/circ/Text.h"

#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {

static std::optional<IndexKind> getIndexKind(StringRef symbol) {
  using enum IndexKind;
  static const std::pair<StringRef, IndexKind> kinds[] = {
      {"+", Add},           {"-", Sub},       {"*", Mul},  {"/", Div},        {"%", Mod},
      {"<<", Shl},          {">>", Shr},      {"&", And},  {"|", Or},         {"^", Xor},
      {"==", Equal},        {"!=", NotEqual}, {"<", Less}, {"<=", LessEqual}, {">", Greater},
      {">=", GreaterEqual}, {"**", Power}};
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
  return Term::ofInteger(loc.getContext(), *result)
      .withDoubt(doubtResult(loc, kind, {lhs.number(), lhs.doubt}, {rhs.number(), rhs.doubt}));
}

static Term applyGate(Emitter &emitter, Location loc, StringRef symbol, const Term &lhs,
                      const Term &rhs) {
  const auto [first, second] = unify(emitter, loc, symbol, lhs, rhs);
  const Value left = emitter.materialize(loc, first);
  const Value right = emitter.materialize(loc, second);
  const Term result = symbol == "^"   ? emitter.create<XorOp>(loc, left, right)
                      : symbol == "&" ? emitter.create<AndOp>(loc, left, right)
                                      : emitter.create<OrOp>(loc, left, right);
  return result.withSign(first.isSigned).withTruth(lhs.isTruth || rhs.isTruth);
}

static Term shiftBy(Emitter &emitter, Location loc, ShiftKind kind, const Term &input,
                    const Term &amount) {
  const auto shift = [&](const Term &term) {
    const Value value = emitter.materialize(loc, term);
    return emitter.create<ShiftOp>(loc, kind, value, emitter.materialize(loc, amount));
  };
  if (!input.isSigned || kind != ShiftKind::Right)
    return shift(input).withSign(input.isSigned);
  // With its sign taken out and put back, the zeros that come in become copies of the sign.
  const int64_t width = countItems(input.type);
  const Term sign = extractPart(emitter, loc, input, {emitter.integer(width - 1), std::nullopt});
  const Term signs = extend(emitter, loc, sign.withSign(true), width);
  return applyGate(emitter, loc, "^",
                   shift(applyGate(emitter, loc, "^", input, signs)).withSign(true), signs);
}

/// A barrel shifter: each bit of `amount` decides on a shift by its own weight.
static Term shiftByVector(Emitter &emitter, Location loc, ShiftKind kind, const Term &input,
                          const Term &amount) {
  constexpr int64_t kMostBits = 1 << 10;
  const int64_t bits = countWires(amount.type);
  if (amount.isSigned || bits > kMostBits)
    fail(loc, "the amount of a shift is unsigned, and has at most ", kMostBits, " bits");
  const int64_t items = countItems(input.type);
  const bool rotates = kind == ShiftKind::RotateLeft || kind == ShiftKind::RotateRight;
  const auto shiftIf = [&](const Term &condition, const Term &value, int64_t distance) {
    return choose(emitter, loc, condition,
                  shiftBy(emitter, loc, kind, value, emitter.integer(distance)), value);
  };
  Term result = input;
  for (int64_t bit = 0, weight = 1; bit < bits && weight != 0; ++bit) {
    const Term position = emitter.integer(bit);
    if (!rotates && weight >= items) { // Any of the other bits shifts everything out.
      const Term rest = extractPart(emitter, loc, amount, {position, bits - bit});
      return shiftIf(applyArithmetic(emitter, loc, "!=", rest, emitter.integer(0)), result, items);
    }
    result = shiftIf(extractPart(emitter, loc, amount, {position, std::nullopt}), result, weight);
    weight = rotates ? 2 * weight % items : 2 * weight;
  }
  return result;
}

static Term concatenate(Emitter &emitter, Location loc, const Term &lhs, const Term &rhs) {
  if (!lhs.isNumbers()) {
    requireWidth(loc, "++", lhs);
    requireWidth(loc, "++", rhs);
  }
  if (lhs.isArray() != rhs.isArray() || getItemType(lhs.type) != getItemType(rhs.type))
    fail(loc, "'++' joins two bit vectors, or two arrays with one type of element, but got ",
         spell(lhs.type), " and ", spell(rhs.type));
  const int64_t items = countItems(lhs.type) + countItems(rhs.type);
  const Type type =
      lhs.isArray() ? getArrayType(loc, items, getItemType(lhs.type)) : getBitsType(loc, items);
  const SmallVector<Value> parts{emitter.materialize(loc, lhs), emitter.materialize(loc, rhs)};
  return emitter.create<ConcatOp>(loc, type, parts);
}

static Term concatenateNumbers(Emitter &emitter, Location loc, const Term &first,
                               const Term &second) {
  const auto [lhs, rhs] = meetNumbers(emitter, loc, first, second);
  if (!lhs.isArray() || !rhs.isArray())
    fail(loc, "'++' joins two arrays of numbers, but got ", spell(lhs.type), " and ",
         spell(rhs.type));
  const Type leaf = getCommonScalar(loc, "++", lhs.type, rhs.type);
  const Term left = emitter.convert(loc, lhs, withLeafType(lhs.type, leaf));
  return concatenate(emitter, loc, left, emitter.convert(loc, rhs, withLeafType(rhs.type, leaf)));
}

bool countsAsNumber(const Term &bit, const Term &other) {
  const bool isBitValue = other.isInteger() && other.constant && !other.number().isNegative() &&
                          other.number().isIntN(1);
  return bit.holdsBits() && !bit.isSigned && getLeafType(other.type).isIndex() && !isBitValue &&
         (bit.isTruth || other.constant);
}

static bool givesNumbers(StringRef symbol, const Term &lhs, const Term &rhs) {
  const bool isArithmetic = llvm::is_contained({"+", "-", "*", "/", "%", "**", "@"}, symbol);
  if (lhs.isNumbers() || rhs.isNumbers())
    return true;
  if (!isArithmetic && !isComparison(symbol))
    return false;
  if (!lhs.isWires() && !rhs.isWires()) // Arrays of ints give numbers too.
    return true;
  const auto mayCount = [](const Term &term) { return term.holdsBits() || !term.isWires(); };
  const bool staysBit = isComparison(symbol) || (symbol == "*" && !lhs.isArray() && !rhs.isArray());
  return countsAsNumber(lhs, rhs) || countsAsNumber(rhs, lhs) ||
         ((lhs.isTruth || rhs.isTruth) && mayCount(lhs) && mayCount(rhs) && !staysBit);
}

Term applyUnary(Emitter &emitter, Location loc, StringRef symbol, const Term &operand) {
  if (operand.isInteger())
    return applyBinary(emitter, loc, "-", emitter.integer(symbol == "~" ? -1 : 0), operand);
  if (symbol == "~" && operand.isNumbers())
    fail(loc, "'~' applies to bits, not to ", spell(operand.type));
  if (symbol != "~")
    return applyBinary(emitter, loc, "-", emitter.integer(0), operand);
  requireWidth(loc, symbol, operand);
  return emitter.create<NotOp>(loc, emitter.materialize(loc, operand))
      .withSign(operand.isSigned)
      .withTruth(operand.isTruth);
}

Term applyBinary(Emitter &emitter, Location loc, StringRef symbol, const Term &lhs,
                 const Term &rhs) {
  if (lhs.isText() || rhs.isText()) {
    const auto read = [&](const Term &term, const Term &other) {
      const bool pairs = !other.isWires() || (symbol != "++" && !getShiftKind(symbol));
      return pairs ? meetText(loc, term, other.type) : settleText(loc, term);
    };
    if (lhs.isText() && rhs.isText() && (symbol == "==" || symbol == "!="))
      return emitter.integer((lhs.constant == rhs.constant) == (symbol == "==") ? 1 : 0);
    return applyBinary(emitter, loc, symbol, read(lhs, rhs), read(rhs, lhs));
  }
  const std::optional<IndexKind> arithmetic = getIndexKind(symbol);
  if (arithmetic && lhs.isInteger() && rhs.isInteger())
    return applyToIntegers(emitter, loc, *arithmetic, lhs, rhs);
  if (lhs.isWires() && isa<ScalarType>(rhs.type) && getShiftKind(symbol))
    fail(loc, "the amount of a shift is an int or a bit vector, not ", spell(rhs.type),
         "; an integer's bits are 'n as bits<N>'");
  if (givesNumbers(symbol, lhs, rhs))
    return symbol == "++" ? concatenateNumbers(emitter, loc, lhs, rhs)
                          : applyToNumbers(emitter, loc, symbol, lhs, rhs);
  if (symbol == "**" || symbol == "@")
    fail(loc, "'", symbol, "' applies to numbers, not to ", spell(lhs.type), " and ",
         spell(rhs.type));
  if (symbol == "^" || symbol == "&" || symbol == "|")
    return applyGate(emitter, loc, symbol, lhs, rhs);
  if (symbol == "++")
    return concatenate(emitter, loc, lhs, rhs);
  const std::optional<ShiftKind> shift = getShiftKind(symbol);
  if (!shift)
    return applyArithmetic(emitter, loc, symbol, lhs, rhs).withTruth(lhs.isTruth || rhs.isTruth);
  if (!isBits(rhs.type) && !rhs.isInteger())
    fail(loc, "the amount of a shift is an int or a bit vector, not ", spell(rhs.type));
  requireWidth(loc, symbol, lhs);
  return (rhs.isInteger() ? shiftBy : shiftByVector)(emitter, loc, *shift, lhs, rhs);
}

Term applyCast(Emitter &emitter, Location loc, const Term &term, Type type) {
  if (term.isInteger() && isWires(type))
    return applyCast(emitter, loc, emitter.convert(loc, term, getBitsType(loc, countWires(type))),
                     type);
  const Type integers = getScalarType(loc.getContext(), ScalarKind::Integer);
  if (term.isWires() && !isWires(type)) { // `int` means `integer` here.
    const Type leaf = getLeafType(type).isIndex() ? integers : getLeafType(type);
    return emitter.convert(loc, emitter.toIntegers(loc, term), withLeafType(type, leaf));
  }
  if (term.isNumbers() && !term.isText() && isWires(type)) {
    const Term whole = emitter.convert(loc, term, withLeafType(term.type, integers));
    const Type vector = term.isArray() ? getLeafType(type) : getBitsType(loc, countWires(type));
    return applyCast(emitter, loc, emitter.toVectors(loc, whole, vector), type);
  }
  if (term.type == type || !term.isWires() || !isWires(type))
    return emitter.convert(loc, term, type);
  if (countWires(term.type) != countWires(type))
    fail(loc, "'as' keeps the number of bits, but ", spell(term.type), " has ",
         countWires(term.type), " and ", spell(type), " has ", countWires(type));
  return emitter.create<CastOp>(loc, type, emitter.materialize(loc, term));
}

} // namespace ringsmith::circ
