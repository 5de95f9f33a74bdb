#include "frontend/circ/Arithmetic.h"

#include "frontend/circ/NumberOperators.h"
#include "frontend/circ/Operators.h"
#include "frontend/circ/Sequences.h"
#include "frontend/circ/WordGates.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith::circ {
namespace {

using Bits = WordGates::Bits;

/// These keep one operator within a few million gates.
constexpr int64_t kMaxSumBits = 1 << 16;
constexpr int64_t kMaxProductBits = 1 << 10;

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

/// Emits the gates on which `outputs` depend, and joins those into a vector. The netlist's inputs
/// are the bits of `lhs`, then those of `rhs`.
Term emitGates(Emitter &emitter, Location loc, const Netlist &netlist, const Bits &outputs,
               const Term &lhs, const Term &rhs) {
  const size_t firstGate = netlist.inputs + 1;
  std::vector<bool> isUsed(firstGate + netlist.gates.size());
  for (const WordGates::Bit output : outputs)
    isUsed[output / 2] = true;
  for (size_t gate = netlist.gates.size(); gate-- > 0;)
    if (isUsed[firstGate + gate])
      isUsed[netlist.gates[gate].lhs / 2] = isUsed[netlist.gates[gate].rhs / 2] = true;

  std::vector<Value> values(2 * isUsed.size());
  auto valueOf = [&](WordGates::Bit bit) {
    if (!values[bit])
      values[bit] = emitter.create<NotOp>(loc, values[bit ^ 1]).value;
    return values[bit];
  };
  values[0] =
      emitter.materialize(loc, emitter.convert(loc, emitter.integer(0), getBitsType(loc, 1)));
  const uint32_t width = netlist.inputs / 2;
  for (uint32_t input = 0; input < netlist.inputs; ++input)
    if (isUsed[input + 1])
      values[Netlist::input(input)] =
          emitter.materialize(loc, bitOf(emitter, loc, input < width ? lhs : rhs, input % width));
  for (const auto [index, gate] : llvm::enumerate(netlist.gates)) {
    if (!isUsed[firstGate + index])
      continue;
    const Value a = valueOf(gate.lhs);
    const Value b = valueOf(gate.rhs);
    values[2 * (firstGate + index)] = gate.kind == Netlist::Kind::And
                                          ? emitter.create<AndOp>(loc, a, b).value
                                          : emitter.create<XorOp>(loc, a, b).value;
  }
  const SmallVector<Value> highestFirst = llvm::map_to_vector(llvm::reverse(outputs), valueOf);
  return emitter.create<ConcatOp>(loc, getBitsType(loc, std::ssize(outputs)), highestFirst);
}

/// A constant's own bits, so that no gate is built for them, or else inputs from `first` on.
Bits bitsOf(const Term &term, uint32_t first) {
  const APInt number = term.constant ? term.number() : APInt();
  Bits bits;
  for (uint32_t i = 0; i < circuit::countWires(term.type); ++i)
    bits.push_back(term.constant ? (number[i] ? 1 : 0) : Netlist::input(first + i));
  return bits;
}

WordGates::Bit compare(WordGates &gates, StringRef symbol, Bits a, Bits b, bool isSigned) {
  if (symbol == "==" || symbol == "!=")
    return gates.equal(a, b) ^ (symbol == "!=" ? 1 : 0);
  if (isSigned) { // Adding half the range keeps the order, and makes both unsigned.
    a.back() ^= 1;
    b.back() ^= 1;
  }
  if (symbol == ">" || symbol == "<=")
    std::swap(a, b);
  return gates.less(a, b) ^ (symbol.ends_with("=") ? 1 : 0);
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
  for (const Term *operand : {&lhs, &rhs})
    if (operand->isArray())
      fail(loc, "'", symbol, "' applies to ints and bit vectors, not to ", spell(operand->type));
  const auto [left, right] = unify(emitter, loc, symbol, lhs, rhs);
  const int64_t width = circuit::countWires(left.type);
  if (const int64_t most = symbol == "*" ? kMaxProductBits : kMaxSumBits; width > most)
    fail(loc, "'", symbol, "' takes at most ", most, " bits, got ", width);

  WordGates gates(2 * width);
  const Bits a = bitsOf(left, 0);
  const Bits b = bitsOf(right, width);
  const Bits result = symbol == "+"   ? gates.add(a, b)
                      : symbol == "-" ? gates.subtract(a, b)
                      : symbol == "*" ? gates.multiply(a, b)
                                      : Bits{compare(gates, symbol, a, b, left.isSigned)};
  return emitGates(emitter, loc, gates.gates(), result, left, right)
      .withSign(left.isSigned && StringRef("+-*").contains(symbol));
}

Term choose(Emitter &emitter, Location loc, const Term &condition, const Term &chosen,
            const Term &other) {
  if (chosen.isNumbers() || other.isNumbers())
    return chooseNumbers(emitter, loc, condition, chosen, other);
  if (condition.isInteger() && chosen.isInteger() && other.isInteger())
    return emitter.select(loc, condition, chosen, other);
  auto apply = [&](StringRef symbol, const Term &lhs, const Term &rhs) {
    return applyBinary(emitter, loc, symbol, lhs, rhs);
  };
  const Term isSet = condition.isInteger() ? apply("!=", condition, emitter.integer(0)) : condition;
  if (!isSet.isInteger() && !isSet.type.isInteger(1))
    fail(loc, "the condition of '?' is a bit or an int, not ", spell(isSet.type));

  const auto [a, b] = unify(emitter, loc, "?", chosen, other);
  const Term bit = emitter.convert(loc, isSet, getBitsType(loc, 1));
  const Term mask = copiesOf(emitter, loc, bit, circuit::countWires(a.type));
  return apply(
      "^", b,
      apply("&", applyCast(emitter, loc, mask, a.type).withSign(a.isSigned), apply("^", a, b)));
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
