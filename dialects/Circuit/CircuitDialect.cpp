// Registration of the dialect, and all of its generated definitions.
#include "dialects/Circuit/CircuitOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using ringsmith::circuit::ArrayType;

/// The type of `circuit.array` is written once; that of its operands follows from it.
static ParseResult parseArrayOf(OpAsmParser &parser,
                                ArrayRef<OpAsmParser::UnresolvedOperand> elements,
                                SmallVectorImpl<Type> &elementTypes, Type &result) {
  ArrayType array;
  if (parser.parseType(array))
    return failure();
  elementTypes.assign(elements.size(), array.getElementType());
  result = array;
  return success();
}

static void printArrayOf(OpAsmPrinter &printer, Operation *, ValueRange, TypeRange, Type result) {
  printer << result;
}

#include "dialects/Circuit/CircuitDialect.cpp.inc"
#include "dialects/Circuit/CircuitEnums.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "dialects/Circuit/CircuitTypes.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "dialects/Circuit/CircuitAttrs.cpp.inc"
#define GET_OP_CLASSES
#include "dialects/Circuit/CircuitOps.cpp.inc"

namespace ringsmith::circuit {

void CircuitDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "dialects/Circuit/CircuitTypes.cpp.inc"
      >();
  addAttributes<
#define GET_ATTRDEF_LIST
#include "dialects/Circuit/CircuitAttrs.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "dialects/Circuit/CircuitOps.cpp.inc"
      >();
}

Operation *CircuitDialect::materializeConstant(OpBuilder &builder, Attribute value, Type type,
                                               Location loc) {
  auto integer = dyn_cast<IntegerAttr>(value);
  return integer ? ConstantOp::create(builder, loc, integer) : nullptr;
}

} // namespace ringsmith::circuit
