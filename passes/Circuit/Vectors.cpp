#include "passes/Circuit/Vectors.h"

#include "passes/Model/numbers/Functions.h"

using namespace mlir;
using namespace ringsmith::circuit;
using namespace ringsmith::numbers;

namespace ringsmith {

NodeId Vectors::constant(const Integer &value) { return built.add(makeSum({}, {}, {}, value)); }

NodeId Vectors::apply(Formula::Function function, Bits operands) {
  Node node = makeNode(Kind::Function, {}, std::move(operands));
  node.function = function;
  return built.add(std::move(node));
}

NodeId Vectors::subtract(NodeId a, NodeId b) { return built.add(makeSum({}, {a, b}, {1, -1}, 0)); }

NodeId Vectors::invert(NodeId bit) { return built.add(makeSum({}, {bit}, {-1}, 1)); }

Vectors::Bits Vectors::bitsOf(NodeId integer, int64_t width, bool fits) {
  if (fits && width == 1)
    return {integer};
  if (fits)
    widths[integer] = width;
  Bits bits;
  for (int64_t position = 0; position < width; ++position) {
    Node bit = makeFunction(Bit, integer, {position});
    bit.type = {};
    bits.push_back(built.add(std::move(bit)));
  }
  return bits;
}

NodeId Vectors::integerOf(ArrayRef<NodeId> bits, bool isSigned) {
  const Integer modulus = Integer(1) << bits.size();
  const auto isInPlace = [&](size_t position) {
    const Node &bit = built[bits[position]];
    return isFunction(bit, Bit) && bit.operands == built[bits[0]].operands &&
           bit.coefficients[0] == position;
  };
  if (!isSigned && llvm::all_of(llvm::seq(bits.size()), isInPlace)) {
    const NodeId whole = built[bits[0]].operands[0];
    return widths.lookup(whole) == std::ssize(bits) ? whole
                                                    : apply(Remainder, {whole, constant(modulus)});
  }
  Node sum = makeSum({}, bits.vec(), {}, 0);
  for (size_t position = 0; position < bits.size(); ++position)
    sum.coefficients.emplace_back(Integer(Integer(1) << position));
  if (isSigned)
    sum.coefficients.back() *= -1;
  return built.add(std::move(sum));
}

NodeId Vectors::applyGate(Operation *gate, NodeId a, NodeId b) {
  if (isa<XorOp>(gate))
    return apply(Xor, {a, b});
  if (isa<AndOp>(gate))
    return built.add(makeNode(Kind::Product, {}, {a, b}));
  return invert(built.add(makeNode(Kind::Product, {}, {invert(a), invert(b)})));
}

NodeId Vectors::compare(WordKind kind, NodeId a, NodeId b) {
  using enum WordKind;
  const bool isReversed = kind == Greater || kind == LessEqual;
  const NodeId holds = apply(kind == Equal || kind == NotEqual ? Zero : Negative,
                             {isReversed ? subtract(b, a) : subtract(a, b)});
  return kind == Equal || kind == Less || kind == Greater ? holds : invert(holds);
}

// A signed quotient is rounded towards 0. For unsigned operands, the ranges remove the signs.
NodeId Vectors::divide(WordKind kind, NodeId a, NodeId b) {
  const bool isQuotient = kind == WordKind::Div;
  const NodeId size = apply(isQuotient ? Quotient : Remainder,
                            {apply(Abs, {a}), apply(Max, {apply(Abs, {b}), constant(1)})});
  NodeId isNegative = apply(Negative, {a});
  if (isQuotient)
    isNegative = apply(Xor, {isNegative, apply(Negative, {b})});
  const NodeId result = apply(Select, {isNegative, subtract(constant(0), size), size});
  return apply(Select, {apply(Zero, {b}), isQuotient ? constant(-1) : a, result});
}

Vectors::Bits Vectors::applyWord(WordOp op, const Bits &lhs, const Bits &rhs) {
  const WordKind kind = op.getKind();
  const NodeId a = integerOf(lhs, op.getIsSigned());
  const NodeId b = integerOf(rhs, op.getIsSigned());
  if (WordOp::compares(kind))
    return {compare(kind, a, b)};
  if (WordOp::divides(kind))
    return bitsOf(divide(kind, a, b), std::ssize(lhs), /*fits=*/false);
  const NodeId result = built.add(
      kind == WordKind::Mul ? makeNode(Kind::Product, {}, {a, b})
                            : makeSum({}, {a, b}, {1, kind == WordKind::Add ? 1 : -1}, 0));
  return bitsOf(result, std::ssize(lhs), /*fits=*/false);
}

} // namespace ringsmith
