#include "dialects/Circuit/Numbers.h"

#include "dialects/Circuit/CircuitOps.h"
#include "runtime/common/netlist/NumberText.h"

using namespace mlir;

namespace ringsmith::circuit {

NumberType toNumberType(ScalarType type) {
  return {static_cast<NumberType::Kind>(type.getKind()),
          {parseExact(type.getLow()).value_or(0), parseExact(type.getHigh()).value_or(0)},
          0};
}

ScalarType toScalarType(MLIRContext *context, const NumberType &type) {
  return ScalarType::get(context, static_cast<ScalarKind>(type.kind), formatExact(type.range.low),
                         formatExact(type.range.high));
}

ScalarType getScalarType(MLIRContext *context, ScalarKind kind) {
  return ScalarType::get(context, kind, "", "");
}

Type withoutRange(Type type) {
  auto number = dyn_cast<ScalarType>(getLeafType(type));
  if (!number || number.isModular())
    return type;
  return withLeafType(type, getScalarType(type.getContext(), number.getKind()));
}

static std::optional<Formula::Kind> getNodeKind(Operation *op) {
  using enum Formula::Kind;
  const std::pair<bool, Formula::Kind> kinds[] = {
      {isa<SumOp>(op), Sum},       {isa<ProductOp>(op), Product}, {isa<FunctionOp>(op), Function},
      {isa<RowSumOp>(op), RowSum}, {isa<RowMeanOp>(op), RowMean}, {isa<RowCountOp>(op), RowCount},
      {isa<IsRowOp>(op), IsRow}};
  for (const auto &[matches, kind] : kinds)
    if (matches)
      return kind;
  return std::nullopt;
}

std::optional<Formula::Node> toNode(Operation *op) {
  const std::optional<Formula::Kind> kind = getNodeKind(op);
  if (!kind)
    return std::nullopt;
  Formula::Node node;
  node.kind = *kind;
  node.type = toNumberType(cast<ScalarType>(op->getResult(0).getType()));
  if (auto function = dyn_cast<FunctionOp>(op)) {
    node.function = static_cast<Formula::Function>(function.getKind());
    if (const ArrayAttr parameters = function.getParametersAttr())
      for (const StringRef parameter : parameters.getAsValueRange<StringAttr>())
        node.coefficients.push_back(parseExact(parameter).value());
  }
  if (auto sum = dyn_cast<SumOp>(op)) {
    for (const StringRef coefficient : sum.getCoefficients().getAsValueRange<StringAttr>())
      node.coefficients.push_back(parseExact(coefficient).value());
    node.constant = parseExact(sum.getConstant()).value();
  }
  return node;
}

// Verifiers

static bool isNumberOf(ScalarKind kind, StringRef text) {
  const std::optional<Number> value = parseExact(text);
  return value && (kind == ScalarKind::Real || value->get_den() == 1);
}

LogicalResult ScalarType::verify(function_ref<InFlightDiagnostic()> emitError, ScalarKind kind,
                                 StringRef low, StringRef high) {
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
    if (!isNumberOf(getType().getKind(), text))
      return emitOpError("expects ")
             << (getType().isReal() ? "a number" : "an integer") << ", got '" << text << "'";
  return verifyWidening(*this, getOperandTypes());
}

/// Null if the parameters suit the function, or else what it takes.
static const char *findMissingParameters(FunctionKind kind, ArrayRef<Number> given) {
  switch (kind) {
  case FunctionKind::Step:
    return given.size() == 1 && given[0] > 0 ? nullptr : "a gap above 0";
  case FunctionKind::Assume:
    return given.size() == 2 && given[0] <= given[1] ? nullptr : "the two ends of a range";
  case FunctionKind::Lookup:
    return !given.empty() &&
                   llvm::all_of(given, [](const Number &entry) { return 2 * abs(entry) < 1; })
               ? nullptr
               : "a table of values between -1/2 and 1/2";
  default:
    return given.empty() ? nullptr : "no parameters";
  }
}

LogicalResult FunctionOp::verify() {
  const bool invertsResidue = getType().isModular() && getKind() == FunctionKind::Reciprocal;
  if (!getType().isReal() && !invertsResidue)
    return emitOpError("must return a real");
  const size_t operands = getKind() == FunctionKind::Max ? 2 : 1;
  if (getInputs().size() != operands)
    return emitOpError("takes ") << (operands == 1 ? "one operand" : "two operands");
  std::vector<Number> parameters;
  if (getParametersAttr())
    for (const StringRef text : getParametersAttr().getAsValueRange<StringAttr>()) {
      const std::optional<Number> parameter = parseExact(text);
      if (!parameter)
        return emitOpError("expects a number, got '") << text << "'";
      parameters.push_back(*parameter);
    }
  if (const char *expected = findMissingParameters(getKind(), parameters))
    return emitOpError("takes ") << expected;
  return verifyWidening(*this, (*this)->getOperandTypes());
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
    if (!isNumberOf(scalar.getKind(), text))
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

LogicalResult ProductOp::verify() { return verifyWidening(*this, getOperandTypes()); }
LogicalResult RowSumOp::verify() { return verifyWidening(*this, (*this)->getOperandTypes()); }
LogicalResult PowerOp::verify() { return verifyWidening(*this, getOperandTypes()); }
LogicalResult ConvertOp::verify() { return verifyWidening(*this, (*this)->getOperandTypes()); }

} // namespace ringsmith::circuit
