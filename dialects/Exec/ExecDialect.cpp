#include "dialects/Exec/ExecOps.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

#include "dialects/Exec/ExecDialect.cpp.inc"
#include "dialects/Exec/ExecEnums.cpp.inc"
#include "dialects/Exec/ExecInterfaces.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "dialects/Exec/ExecTypes.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "dialects/Exec/ExecAttrs.cpp.inc"
#define GET_OP_CLASSES
#include "dialects/Exec/ExecOps.cpp.inc"

using namespace mlir;

namespace ringsmith::exec {
namespace {

LogicalResult verifyOperands(Operation *op, uint32_t limbs, ArrayRef<Form> forms) {
  for (const Value operand : op->getOperands()) {
    const PolyType type = typeOf(operand);
    if (type.getLimbs() < limbs)
      return op->emitOpError() << "reads " << limbs << " limbs of an operand that has "
                               << type.getLimbs();
    if (!llvm::is_contained(forms, type.getForm()))
      return op->emitOpError() << "cannot take an operand in " << stringifyForm(type.getForm())
                               << " form";
  }
  return success();
}

} // namespace

void ExecDialect::initialize() {
  addTypes<PolyType>();
  addAttributes<
#define GET_ATTRDEF_LIST
#include "dialects/Exec/ExecAttrs.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "dialects/Exec/ExecOps.cpp.inc"
      >();
}

LogicalResult ExecDialect::verifyOperationAttribute(Operation *op, NamedAttribute attribute) {
  const StringRef name = attribute.getName();
  const Attribute value = attribute.getValue();
  if (name == kMemoryAttrName ? isa<MemoryAttr>(value)
      : name == kCompactAttrName || name == kRepeatedAttrName || name == kPartAttrName
          ? isa<UnitAttr>(value)
      : name == kKernelAttrName || name == kKernelWeightsAttrName ? isa<IntegerAttr>(value)
                                                                  : false)
    return success();
  return op->emitError() << name << " cannot be " << value;
}

LogicalResult AddOp::verify() {
  const Form form = getType().getForm();
  return verifyOperands(*this, getType().getLimbs(),
                        {form, form == Form::Product ? Form::Ntt : form});
}

OpFoldResult AddOp::fold(FoldAdaptor /*adaptor*/) {
  if (getTerms().size() == 1 && getTerms()[0].getType() == getType())
    return getTerms()[0];
  return {};
}

LogicalResult AddOneOp::verify() {
  return verifyOperands(*this, getType().getLimbs(), getType().getForm());
}

LogicalResult MulOp::verify() {
  if (getType().getForm() != Form::Product)
    return emitOpError("gives a result in product form");
  return verifyOperands(*this, getType().getLimbs(), Form::Ntt);
}

LogicalResult ScaleOp::verify() {
  if (toNumber(getWeight()).get_den() != 1)
    return emitOpError("needs an integer weight");
  return verifyOperands(*this, getType().getLimbs(), getType().getForm());
}

LogicalResult ConstantOp::verify() {
  if (toNumber(getWeight()).get_den() != 1 || getType().getForm() == Form::Product)
    return emitOpError("needs an integer weight, and gives coeff or ntt form");
  return success();
}

LogicalResult SinkOp::verify() {
  return verifyOperands(*this, getLimbs(),
                        getRole() == Role::TransformedProbe ? Form::Ntt : Form::Coefficients);
}

LogicalResult BatchOp::verify() {
  const StepAttr step = getStep();
  const Signature expected = step.signature();
  const size_t count = getCount();
  if (expected.results == 0)
    return emitOpError() << "cannot " << step.label() << ": values have no places yet";
  if (count == 0 || getOutputs().empty() || getInputs().size() % count != 0 ||
      getOutputs().size() % count != 0)
    return emitOpError("needs as many operands and results for one instance as for another");
  if (expected.operands && expected.results &&
      (getInputs().size() != count * *expected.operands ||
       getOutputs().size() != count * *expected.results))
    return emitOpError() << "needs " << *expected.operands << " operands and " << *expected.results
                         << " results for each instance";
  if (expected.weights &&
      (!getWeightsAttr() || getWeightsAttr().size() != count * *expected.weights))
    return emitOpError() << "needs " << *expected.weights << " weights for each instance";
  for (const Value result : getOutputs()) {
    if (typeOf(result).getLimbs() != step.getKept())
      return emitOpError() << "gives results of " << step.getKept() << " limbs";
    if (expected.to && typeOf(result).getForm() != expected.to)
      return emitOpError() << "gives results in " << stringifyForm(*expected.to) << " form";
  }
  if (expected.from || expected.weights) // A weighted sum keeps the form of its terms.
    return verifyOperands(*this, step.getLimbs(),
                          expected.from.value_or(typeOf(getOutputs()[0]).getForm()));
  return verifyOperands(*this, step.getLimbs(), {Form::Coefficients, Form::Ntt, Form::Product});
}

LogicalResult LaunchOp::verify() {
  if (getCount() == 0 || getRows().empty() ||
      (!getStep().traits().hasRaggedRows && getRows().size() % getCount() != 0))
    return emitOpError("needs a row of the same length for each instance");
  if (keyOffsets().size() != getStep().usedKeys().size())
    return emitOpError("needs an offset for each of its keys");
  return success();
}

} // namespace ringsmith::exec
