#include "dialects/Circuit/CircuitOps.h"

using namespace mlir;

namespace ringsmith::circuit {

LogicalResult checkBounds(Location loc, Type sequence, int64_t offset, int64_t count) {
  const int64_t items = countItems(sequence);
  if (offset >= 0 && offset <= items - count)
    return success();
  InFlightDiagnostic error = emitError(loc);
  if (count == 1)
    error << "index " << offset;
  else
    error << "a slice of " << count << " from " << offset;
  return error << " is out of range: the " << (isBits(sequence) ? "bits" : "elements")
               << " are numbered 0 to " << items - 1;
}

static LogicalResult verifyPart(Operation *op, Type sequence, Type part) {
  if (isa<ScalarType>(sequence))
    return op->emitOpError("expects a bit vector or an array, got ") << sequence;
  const int64_t items = countItemsIn(sequence, part);
  if (items == 0 || items > countItems(sequence))
    return op->emitOpError("expects an item or a run of items of ") << sequence << ", got " << part;
  return success();
}

static LogicalResult verifyYield(Region &region, TypeRange due) {
  const TypeRange yielded = region.front().getTerminator()->getOperandTypes();
  if (!llvm::equal(yielded, due))
    return region.getParentOp()->emitOpError("must yield (") << due << "), got (" << yielded << ")";
  return success();
}

LogicalResult WordOp::verify() {
  const int64_t width = countWires(getLhs().getType());
  if (width > mostBits(getKind()))
    return emitOpError("takes at most ") << mostBits(getKind()) << " bits, got " << width;
  if (const int64_t due = compares(getKind()) ? 1 : width; countWires(getType()) != due)
    return emitOpError("must return i") << due;
  return success();
}

LogicalResult LookupOp::verify() {
  const unsigned inputs = getInput().getType().getIntOrFloatBitWidth();
  if (inputs > kMaxTableInputs)
    return emitOpError("takes at most ") << kMaxTableInputs << " bits, got " << inputs;
  const Type expected = RankedTensorType::get({int64_t{1} << inputs}, getType());
  if (getTable().getType() != expected)
    return emitOpError("expects a table of ") << expected << ", got " << getTable().getType();
  return success();
}

LogicalResult ArrayOp::verify() {
  const ArrayType array = getType();
  if (std::cmp_not_equal(getNumOperands(), array.getSize()))
    return emitOpError("expects ") << array.getSize() << " elements, got " << getNumOperands();
  for (const Type type : getOperandTypes())
    if (type != array.getElementType())
      return emitOpError("expects elements of ") << array.getElementType() << ", got " << type;
  return success();
}

LogicalResult ConcatOp::verify() {
  if (isa<ScalarType>(getType()) || llvm::any_of(getOperandTypes(), llvm::IsaPred<ScalarType>))
    return emitOpError("joins arrays of numbers, not single ones");
  int64_t items = 0;
  for (const Type part : getOperandTypes()) {
    if (getItemType(part) != getItemType(getType()) || isBits(part) != isBits(getType()))
      return emitOpError("cannot make ") << getType() << " from " << part;
    items += countItems(part);
  }
  if (items != countItems(getType()))
    return emitOpError("joins ") << items << " items, but returns " << getType();
  return success();
}

LogicalResult ExtractOp::verify() { return verifyPart(*this, getSource().getType(), getType()); }

LogicalResult InsertOp::verify() { return verifyPart(*this, getType(), getPart().getType()); }

LogicalResult CastOp::verify() {
  const int64_t wires = countWires(getInput().getType());
  if (wires != countWires(getType()))
    return emitOpError("cannot regroup ") << wires << " wires as " << countWires(getType());
  return success();
}

LogicalResult ForOp::verifyRegions() {
  if (!llvm::equal(getInitial().getTypes(), getResultTypes()))
    return emitOpError("must return the types of its initial values");
  SmallVector<Type> arguments{IndexType::get(getContext())};
  llvm::append_range(arguments, getResultTypes());
  if (!llvm::equal(getBody()->getArgumentTypes(), arguments))
    return emitOpError("expects a body that takes (") << arguments << ")";
  return verifyYield(getRegion(), getResultTypes());
}

LogicalResult GenerateOp::verifyRegions() {
  if (getBody()->getNumArguments() != 1 || !getBody()->getArgument(0).getType().isIndex())
    return emitOpError("expects a body that takes one index");
  const Type element = getType().getElementType();
  return verifyYield(getRegion(), element);
}

LogicalResult IfOp::verifyRegions() {
  return success(succeeded(verifyYield(getThenRegion(), getResultTypes())) &&
                 succeeded(verifyYield(getElseRegion(), getResultTypes())));
}

} // namespace ringsmith::circuit
