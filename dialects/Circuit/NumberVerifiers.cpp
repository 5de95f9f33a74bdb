// The verifiers of the types and operations on numbers.
#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/LinearMaps.h"
#include "dialects/Circuit/Numbers.h"
#include "runtime/common/netlist/NumberText.h"

using namespace mlir;

namespace ringsmith::circuit {

static bool isNumberOf(ScalarKind kind, StringRef text) {
  const std::optional<Number> value = parseExact(text);
  return value && (kind == ScalarKind::Real || value->get_den() == 1);
}

static bool isConstantOf(ScalarType type, StringRef text) {
  if (getNotationKind(type) != NotationKind::Decimal)
    return isNumberOf(type.getKind(), text);
  const std::optional<Number> value = parseExact(text);
  return value && countPlaces(*value);
}

static bool isIntegers(Type type) {
  return cast<ScalarType>(getLeafType(type)).getKind() == ScalarKind::Integer;
}

LogicalResult NotationAttr::verify(function_ref<InFlightDiagnostic()> emitError, NotationKind kind,
                                   uint32_t digits, ArrayAttr names) {
  if ((kind == NotationKind::Enum) != (names && !names.empty()) ||
      (names && !llvm::all_of(names, llvm::IsaPred<StringAttr>)))
    return emitError() << "an enumeration has a list of names, and no other notation has";
  if (kind == NotationKind::Decimal && digits > kMaxDecimalPlaces)
    return emitError() << "a decimal has at most " << kMaxDecimalPlaces << " places";
  return success();
}

LogicalResult ScalarType::verify(function_ref<InFlightDiagnostic()> emitError, ScalarKind kind,
                                 StringRef low, StringRef high, Attribute notation) {
  if (notation && (!isa<NotationAttr>(notation) || kind == ScalarKind::Modular))
    return emitError() << "a notation is a #circuit.notation, and a residue has none";
  if (low.empty() && high.empty() && kind != ScalarKind::Modular)
    return success();
  if (!isNumberOf(kind, low) || !isNumberOf(kind, high) || *parseExact(low) > *parseExact(high))
    return emitError() << "'" << low << "' to '" << high << "' is not a range of "
                       << stringifyScalarKind(kind);
  if (kind == ScalarKind::Modular && (*parseExact(low) != 0 || *parseExact(high) < 1))
    return emitError() << "residues run from 0 to at least 1";
  return success();
}

static LogicalResult verifyWidening(Operation *op, TypeRange operands) {
  const Type result = op->getResult(0).getType();
  for (const Type operand : operands)
    if (!widensTo(operand, result))
      return op->emitOpError("cannot make ") << result << " from " << operand;
  return success();
}

LogicalResult SumOp::verify() {
  if (getCoefficients().size() != getTerms().size())
    return emitOpError("has ") << getTerms().size() << " terms, but " << getCoefficients().size()
                               << " coefficients";
  SmallVector<StringRef> numbers{getConstant()};
  llvm::append_range(numbers, getCoefficients().getAsValueRange<StringAttr>());
  for (const StringRef text : numbers)
    if (!isConstantOf(getType(), text))
      return emitOpError("expects ")
             << (getType().isReal() ? "a number" : "an integer") << ", got '" << text << "'";
  return verifyWidening(*this, getOperandTypes());
}

/// Null if the parameters suit the function, or else what it takes.
static const char *findMissingParameters(FunctionKind kind, ArrayRef<Number> given,
                                         size_t operands) {
  switch (kind) {
  case FunctionKind::Step:
    return given.size() == 1 && given[0] > 0 ? nullptr : "a gap above 0";
  case FunctionKind::Assume:
    return given.size() == 2 && given[0] <= given[1] ? nullptr : "the two ends of a range";
  case FunctionKind::Check:
    return given.size() == 3 && given[0] < given[1] && (given[2] == 0 || given[2] == 1)
               ? nullptr
               : "the two ends of a range, and 1 if that is calibrated or else 0";
  case FunctionKind::Settle:
    return given.size() == 3 && given[0] <= given[1] && given[2] > 0
               ? nullptr
               : "the two ends of a range, and a tolerance";
  case FunctionKind::Softmax:
    return given.size() == 1 && given[0].get_den() == 1 && given[0] >= 0 && given[0] < operands
               ? nullptr
               : "the position of an operand";
  case FunctionKind::Lookup:
    return !given.empty() &&
                   llvm::all_of(given, [](const Number &entry) { return 2 * abs(entry) < 1; })
               ? nullptr
               : "a table of values between -1/2 and 1/2";
  case FunctionKind::Bit:
    return given.size() == 1 && given[0].get_den() == 1 && given[0] >= 0 && given[0] < kMaxWires
               ? nullptr
               : "the position of a bit";
  case FunctionKind::Entry:
    return !given.empty() &&
                   llvm::all_of(given, [](const Number &entry) { return entry.get_den() == 1; })
               ? nullptr
               : "a table of integers";
  case FunctionKind::Among:
    return llvm::all_of(given, [](const Number &member) { return member.get_den() == 1; }) &&
                   std::ranges::adjacent_find(given, std::greater_equal()) == given.end()
               ? nullptr
               : "rising integers";
  default:
    return given.empty() ? nullptr : "no parameters";
  }
}

static LogicalResult verifyFunctionTypes(FunctionOp op) {
  using enum FunctionKind;
  const FunctionKind kind = op.getKind();
  const ScalarType type = op.getType();
  const TypeRange operands = op->getOperandTypes();
  if (kind == Select || kind == Element)
    return isIntegers(operands[0]) ? verifyWidening(op, operands.drop_front())
                                   : op.emitOpError("chooses by an integer");
  if (kind >= Negative && !isIntegers(type))
    return op.emitOpError("must return an integer");
  const bool mayBeExact = kind >= Negative || kind == Abs || kind == Max || kind == Assume;
  if (!type.isReal() && !(type.isModular() ? kind == Reciprocal : mayBeExact))
    return op.emitOpError("must return a real");
  if ((kind == Order || kind == Assume) && cast<ScalarType>(operands[0]).isReal())
    return success();
  return verifyWidening(op, operands);
}

LogicalResult FunctionOp::verify() {
  using enum FunctionKind;
  const size_t operands = getKind() == Select                                              ? 3
                          : llvm::is_contained({Max, Xor, Quotient, Remainder}, getKind()) ? 2
                                                                                           : 1;
  if (getKind() == Element && getInputs().size() < 2)
    return emitOpError("takes a position and at least one element");
  if (getKind() != Element && getKind() != Softmax && getInputs().size() != operands)
    return emitOpError("takes ") << std::array{"one operand", "two operands",
                                               "three operands"}[operands - 1];
  if (failed(verifyFunctionTypes(*this)))
    return failure();
  std::vector<Number> parameters;
  if (getParametersAttr())
    for (const StringRef text : getParametersAttr().getAsValueRange<StringAttr>()) {
      const std::optional<Number> parameter = parseExact(text);
      if (!parameter)
        return emitOpError("expects a number, got '") << text << "'";
      parameters.push_back(*parameter);
    }
  if (const char *expected = findMissingParameters(getKind(), parameters, getInputs().size()))
    return emitOpError("takes ") << expected;
  return success();
}

LogicalResult RowMeanOp::verify() {
  if (!getType().isReal())
    return emitOpError("must return a real");
  return verifyWidening(*this, (*this)->getOperandTypes());
}

LogicalResult WeightsOp::verify() {
  if (std::cmp_not_equal(getValues().size(), countWires(getType())))
    return emitOpError("expects ")
           << countWires(getType()) << " values, got " << getValues().size();
  const auto scalar = cast<ScalarType>(getLeafType(getType()));
  for (const StringAttr text :
       DenseSet<StringAttr>(llvm::from_range, getValues().getAsRange<StringAttr>()))
    if (!isConstantOf(scalar, text))
      return emitOpError("expects ") << (scalar.isReal() ? "a number" : "an integer") << ", got '"
                                     << text.getValue() << "'";
  return success();
}

std::optional<Type> MatMulOp::resultType(Type lhs, Type rhs, ScalarType scalar) {
  const auto left = dyn_cast<ArrayType>(lhs);
  const auto right = dyn_cast<ArrayType>(rhs);
  if (!left || !right)
    return std::nullopt;
  const auto row = dyn_cast<ArrayType>(left.getElementType());
  const auto columns = dyn_cast<ArrayType>(right.getElementType());
  if ((row && isa<ArrayType>(row.getElementType())) ||
      (columns && isa<ArrayType>(columns.getElementType())) ||
      (row ? row : left).getSize() != right.getSize())
    return std::nullopt;
  const Type ofRow = withLeafType(right.getElementType(), scalar);
  return row ? ArrayType::get(lhs.getContext(), left.getSize(), ofRow) : ofRow;
}

LogicalResult MatMulOp::verify() {
  const auto scalar = cast<ScalarType>(getLeafType(getType()));
  if (resultType(getLhs().getType(), getRhs().getType(), scalar) != getType())
    return emitOpError("cannot make ")
           << getType() << " from " << getLhs().getType() << " and " << getRhs().getType();
  for (const Type operand : getOperandTypes())
    if (!widensTo(getLeafType(operand), scalar))
      return emitOpError("cannot take ") << operand << " for " << scalar;
  return success();
}

static LogicalResult verifyIntegers(Operation *op) {
  if (!isIntegers(op->getOperand(0).getType()) || !isIntegers(op->getResult(0).getType()))
    return op->emitOpError("takes and returns an integer");
  return success();
}

static LogicalResult verifyVectorsOf(Operation *op, Type vectors, Type integers) {
  if (!isIntegers(integers) || withLeafType(vectors, getLeafType(integers)) != integers)
    return op->emitOpError("needs an integer for each bit vector, but has ")
           << integers << " for " << vectors;
  return success();
}

LogicalResult PickOp::verify() {
  if (getItemType(getSource().getType()) != getType() || !isIntegers(getPosition().getType()))
    return emitOpError("returns an element of its array, at a position that is an integer");
  return success();
}

LogicalResult ToNumberOp::verify() {
  return verifyVectorsOf(*this, getInput().getType(), getType());
}
LogicalResult ToBitsOp::verify() { return verifyVectorsOf(*this, getType(), getInput().getType()); }
LogicalResult RowMaxOp::verify() { return verifyIntegers(*this); }
LogicalResult RowArgMaxOp::verify() { return verifyIntegers(*this); }
LogicalResult RowShiftOp::verify() { return verifyIntegers(*this); }
LogicalResult RowFirstOp::verify() { return verifyIntegers(*this); }
LogicalResult ProductOp::verify() { return verifyWidening(*this, getOperandTypes()); }

LogicalResult BatchSumOp::verify() {
  return getInputs().empty() ? emitOpError("needs an operand")
                             : verifyWidening(*this, getOperandTypes());
}

LogicalResult LinearOp::verify() {
  if (getInputs().empty() || !getType().isReal() || !toLinearMap(*this).isValid())
    return emitOpError("needs an operand, sizes that agree and finite weights, and gives reals");
  return verifyWidening(*this, getOperandTypes());
}

LogicalResult ElementOp::verify() { return verifyWidening(*this, (*this)->getOperandTypes()); }

LogicalResult RowSumOp::verify() { return verifyWidening(*this, (*this)->getOperandTypes()); }
LogicalResult PowerOp::verify() { return verifyWidening(*this, getOperandTypes()); }
LogicalResult ConvertOp::verify() { return verifyWidening(*this, (*this)->getOperandTypes()); }

} // namespace ringsmith::circuit
