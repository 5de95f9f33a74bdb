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

/// The gates of `all` on which `outputs` depend, in their order.
Netlist keepUsed(const Netlist &all, const Bits &outputs) {
  const size_t firstGate = all.inputs + 1;
  std::vector<bool> isUsed(firstGate + all.gates.size());
  for (const WordGates::Bit output : outputs)
    isUsed[output / 2] = true;
  for (size_t gate = all.gates.size(); gate-- > 0;)
    if (isUsed[firstGate + gate])
      isUsed[all.gates[gate].lhs / 2] = isUsed[all.gates[gate].rhs / 2] = true;

  Netlist used;
  used.inputs = all.inputs;
  std::vector<Netlist::Literal> renumbered(isUsed.size());
  for (uint32_t input = 0; input < all.inputs; ++input)
    renumbered[input + 1] = Netlist::input(input);
  const auto renumber = [&](Netlist::Literal literal) {
    return renumbered[literal / 2] ^ literal % 2;
  };
  for (const auto [index, gate] : llvm::enumerate(all.gates))
    if (isUsed[firstGate + index])
      renumbered[firstGate + index] =
          used.addGate(gate.kind, renumber(gate.lhs), renumber(gate.rhs));
  llvm::transform(outputs, std::back_inserter(used.outputs), renumber);
  return used;
}

} // namespace

const Netlist &WordExpansions::of(WordOp op) {
  const auto [entry, isNew] = known.try_emplace({op->getAttrDictionary(), op.getLhs().getType(),
                                                 constantOf(op.getLhs()), constantOf(op.getRhs())});
  if (isNew) {
    const uint32_t width = circuit::countWires(op.getLhs().getType());
    WordGates gates(2 * width, carries);
    const Bits outputs = buildWord(gates, op, bitsOf(op.getLhs(), 0), bitsOf(op.getRhs(), width));
    entry->second = keepUsed(gates.gates(), outputs);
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
