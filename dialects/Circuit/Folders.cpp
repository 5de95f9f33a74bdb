#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/IndexArithmetic.h"

using namespace mlir;

namespace ringsmith::circuit {

std::optional<int64_t> getConstantIndex(Value value) {
  auto constant = value.getDefiningOp<ConstantOp>();
  if (!constant || !value.getType().isIndex())
    return std::nullopt;
  return constant.getValueAttr().getInt();
}

static std::optional<APInt> getInteger(Attribute attribute) {
  if (auto integer = dyn_cast_if_present<IntegerAttr>(attribute))
    return integer.getValue();
  return std::nullopt;
}

/// All zeros or all ones. An array has no such attribute, and does not fold.
static OpFoldResult getFilled(Type type, bool bit) {
  if (!isBits(type))
    return {};
  const APInt zero = APInt::getZero(type.getIntOrFloatBitWidth());
  return IntegerAttr::get(type, bit ? ~zero : zero);
}

static bool isFilled(const std::optional<APInt> &value, bool bit) {
  return value && (bit ? value->isAllOnes() : value->isZero());
}

static bool areComplements(Value lhs, Value rhs) {
  const auto negates = [](Value result, Value input) {
    auto inverter = result.getDefiningOp<NotOp>();
    return inverter && inverter.getInput() == input;
  };
  return negates(lhs, rhs) || negates(rhs, lhs);
}

/// Folds AND, which an operand of zeros decides, or OR, which an operand of ones decides.
template <typename Gate>
static OpFoldResult foldLattice(Gate gate, typename Gate::FoldAdaptor constants, bool decisive) {
  const std::optional<APInt> lhs = getInteger(constants.getLhs());
  const std::optional<APInt> rhs = getInteger(constants.getRhs());
  if (lhs && rhs)
    return IntegerAttr::get(gate.getType(), decisive ? *lhs | *rhs : *lhs & *rhs);
  if (isFilled(lhs, decisive) || isFilled(rhs, decisive) ||
      areComplements(gate.getLhs(), gate.getRhs()))
    return getFilled(gate.getType(), decisive);
  if (isFilled(lhs, !decisive))
    return gate.getRhs();
  if (isFilled(rhs, !decisive) || gate.getLhs() == gate.getRhs())
    return gate.getLhs();
  return {};
}

OpFoldResult ConstantOp::fold(FoldAdaptor) { return getValueAttr(); }

OpFoldResult AndOp::fold(FoldAdaptor constants) { return foldLattice(*this, constants, false); }

OpFoldResult OrOp::fold(FoldAdaptor constants) { return foldLattice(*this, constants, true); }

OpFoldResult XorOp::fold(FoldAdaptor constants) {
  const std::optional<APInt> lhs = getInteger(constants.getLhs());
  const std::optional<APInt> rhs = getInteger(constants.getRhs());
  if (lhs && rhs)
    return IntegerAttr::get(getType(), *lhs ^ *rhs);
  if (isFilled(lhs, false))
    return getRhs();
  if (isFilled(rhs, false))
    return getLhs();
  if (getLhs() == getRhs() || areComplements(getLhs(), getRhs()))
    return getFilled(getType(), getLhs() != getRhs());
  return {};
}

OpFoldResult NotOp::fold(FoldAdaptor constants) {
  if (const std::optional<APInt> input = getInteger(constants.getInput()))
    return IntegerAttr::get(getType(), ~*input);
  if (auto inner = getInput().getDefiningOp<NotOp>())
    return inner.getInput();
  return {};
}

OpFoldResult LookupOp::fold(FoldAdaptor constants) {
  if (const std::optional<APInt> input = getInteger(constants.getInput()))
    return IntegerAttr::get(getType(), getTable().getValues<APInt>()[input->getZExtValue()]);
  return {};
}

OpFoldResult ConcatOp::fold(FoldAdaptor) {
  return getParts().size() == 1 ? getParts().front() : OpFoldResult();
}

OpFoldResult ExtractOp::fold(FoldAdaptor constants) {
  const std::optional<APInt> offset = getInteger(constants.getOffset());
  const Type sequence = getSource().getType();
  if (!offset || offset->ugt(countItems(sequence) - countItemsIn(sequence, getType())))
    return {};
  if (getType() == sequence)
    return getSource();
  if (const std::optional<APInt> bits = getInteger(constants.getSource()))
    return IntegerAttr::get(getType(),
                            bits->extractBits(countWires(getType()), offset->getZExtValue()));
  auto array = getSource().getDefiningOp<ArrayOp>();
  if (array && getType() == getItemType(sequence))
    return array.getElements()[offset->getZExtValue()];
  return {};
}

OpFoldResult ShiftOp::fold(FoldAdaptor constants) {
  return isFilled(getInteger(constants.getAmount()), false) ? getInput() : OpFoldResult();
}

OpFoldResult CastOp::fold(FoldAdaptor) {
  if (getInput().getType() == getType())
    return getInput();
  auto inner = getInput().getDefiningOp<CastOp>();
  return inner && inner.getInput().getType() == getType() ? inner.getInput() : OpFoldResult();
}

OpFoldResult IndexOp::fold(FoldAdaptor constants) {
  const std::optional<APInt> lhs = getInteger(constants.getLhs());
  const std::optional<APInt> rhs = getInteger(constants.getRhs());
  if (!lhs || !rhs)
    return {};
  const std::optional<APInt> result = expectedToOptional(evaluateIndex(getKind(), *lhs, *rhs));
  if (!result || !result->isSignedIntN(IndexType::kInternalStorageBitWidth))
    return {};
  return IntegerAttr::get(getType(), result->getSExtValue());
}

OpFoldResult FromIndexOp::fold(FoldAdaptor constants) {
  const std::optional<APInt> input = getInteger(constants.getInput());
  const unsigned width = getType().getIntOrFloatBitWidth();
  if (!input || input->isNegative() || !input->isIntN(width))
    return {};
  return IntegerAttr::get(getType(), input->zextOrTrunc(width));
}

} // namespace ringsmith::circuit
