#include "passes/Circuit/ExpandWords.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith {
namespace {

using Bits = WordGates::Bits;

IntegerAttr constantOf(Value word) {
  auto constant = word.getDefiningOp<ConstantOp>();
  return constant ? constant.getValueAttr() : nullptr;
}

/// A constant's own bits, or else inputs from `first` on.
Bits bitsOf(Value word, uint32_t first) {
  const IntegerAttr constant = constantOf(word);
  const APInt number = constant ? constant.getValue() : APInt();
  Bits bits;
  for (uint32_t i = 0; i < circuit::countWires(word.getType()); ++i)
    bits.push_back(constant ? (number[i] ? 1 : 0) : Netlist::input(first + i));
  return bits;
}

Bits buildWord(WordGates &gates, WordOp op, Bits a, Bits b) {
  if (op.getIsSigned() && op.getKind() >= WordKind::Less) {
    // Adding half the range keeps the order, and makes both unsigned.
    a.back() ^= 1;
    b.back() ^= 1;
  }
  switch (op.getKind()) {
  case WordKind::Add:
    return gates.add(a, b);
  case WordKind::Sub:
    return gates.subtract(a, b);
  case WordKind::Mul:
    return gates.multiply(a, b);
  case WordKind::Div:
  case WordKind::Rem: {
    const WordGates::Division result =
        op.getIsSigned() ? gates.divideSigned(a, b) : gates.divide(a, b);
    return op.getKind() == WordKind::Div ? result.quotient : result.remainder;
  }
  case WordKind::Equal:
    return {gates.equal(a, b)};
  case WordKind::NotEqual:
    return {gates.equal(a, b) ^ 1};
  case WordKind::Less:
    return {gates.less(a, b)};
  case WordKind::LessEqual:
    return {gates.less(b, a) ^ 1};
  case WordKind::Greater:
    return {gates.less(b, a)};
  case WordKind::GreaterEqual:
    break;
  }
  return {gates.less(a, b) ^ 1};
}

} // namespace

const Netlist &WordExpansions::of(WordOp op) {
  const auto [entry, isNew] = known.try_emplace({op->getAttrDictionary(), op.getLhs().getType(),
                                                 constantOf(op.getLhs()), constantOf(op.getRhs())});
  if (isNew) {
    const uint32_t width = circuit::countWires(op.getLhs().getType());
    NetlistGates netlist(2 * width);
    WordGates gates(netlist, carries);
    const Bits outputs = buildWord(gates, op, bitsOf(op.getLhs(), 0), bitsOf(op.getRhs(), width));
    entry->second = netlist.finish(outputs);
  }
  return entry->second;
}

int64_t WordExpansions::mostGates(WordOp op) {
  const int64_t width = circuit::countWires(op.getLhs().getType());
  const int64_t adder = 4 * width * (llvm::Log2_64_Ceil(width) + 3);
  if (WordOp::divides(op.getKind()))
    return 2 * adder * (width + 4);
  return adder + (op.getKind() == WordKind::Mul ? 8 * width * width : 0);
}

} // namespace ringsmith
