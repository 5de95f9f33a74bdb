#include "dialects/Circuit/Numbers.h"

#include "dialects/Circuit/CircuitOps.h"
#include "runtime/common/netlist/NumberText.h"

#include "dialects/Circuit/LinearMaps.h"
#include "mlir/IR/Builders.h"

using namespace mlir;

namespace ringsmith::circuit {

NumberType toNumberType(ScalarType type) {
  return {static_cast<NumberType::Kind>(type.getKind()),
          {parseExact(type.getLow()).value_or(0), parseExact(type.getHigh()).value_or(0)},
          0};
}

ScalarType toScalarType(MLIRContext *context, const NumberType &type, const Notation &notation) {
  const ArrayAttr names =
      notation.names.empty()
          ? nullptr
          : Builder(context).getStrArrayAttr(llvm::to_vector_of<StringRef>(notation.names));
  const Attribute written =
      notation == Notation() ? nullptr
                             : NotationAttr::get(context, static_cast<NotationKind>(notation.kind),
                                                 notation.digits, names);
  return ScalarType::get(context, static_cast<ScalarKind>(type.kind), formatExact(type.range.low),
                         formatExact(type.range.high), written);
}

Notation toNotation(ScalarType type) {
  const auto written = cast_if_present<NotationAttr>(type.getNotation());
  if (!written)
    return {};
  Notation notation{static_cast<Notation::Kind>(written.getKind()), written.getDigits()};
  if (written.getNames())
    for (const StringRef name : written.getNames().getAsValueRange<StringAttr>())
      notation.names.push_back(name.str());
  return notation;
}

NotationKind getNotationKind(Type type) {
  const auto number = dyn_cast<ScalarType>(getLeafType(type));
  return number && number.getNotation() ? cast<NotationAttr>(number.getNotation()).getKind()
                                        : NotationKind::Plain;
}

ScalarType getScalarType(MLIRContext *context, ScalarKind kind) {
  return ScalarType::get(context, kind, "", "", nullptr);
}

ScalarType getScalarType(MLIRContext *context, NotationKind kind) {
  return ScalarType::get(context, ScalarKind::Integer, "", "",
                         NotationAttr::get(context, kind, 0, nullptr));
}

Type withoutRange(Type type) {
  auto number = dyn_cast<ScalarType>(getLeafType(type));
  const NotationKind notation = getNotationKind(type);
  if (!number || number.isModular() || notation == NotationKind::Enum)
    return type;
  return withLeafType(type, notation == NotationKind::Plain
                                ? getScalarType(type.getContext(), number.getKind())
                                : getScalarType(type.getContext(), notation));
}

static std::optional<Formula::Kind> getNodeKind(Operation *op) {
  using enum Formula::Kind;
  const std::pair<bool, Formula::Kind> kinds[] = {{isa<SumOp>(op), Sum},
                                                  {isa<ProductOp>(op), Product},
                                                  {isa<FunctionOp>(op), Function},
                                                  {isa<RowSumOp>(op), RowSum},
                                                  {isa<RowMeanOp>(op), RowMean},
                                                  {isa<RowCountOp>(op), RowCount},
                                                  {isa<IsRowOp>(op), IsRow},
                                                  {isa<RowMaxOp>(op), RowMax},
                                                  {isa<RowArgMaxOp>(op), RowArgMax},
                                                  {isa<RowShiftOp>(op), RowShift},
                                                  {isa<RowFirstOp>(op), RowFirst},
                                                  {isa<BatchSumOp>(op), BatchSum},
                                                  {isa<LinearOp>(op), Linear},
                                                  {isa<ElementOp>(op), Extract}};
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
  if (auto shift = dyn_cast<RowShiftOp>(op))
    node.constant = shift.getSteps();
  if (auto linear = dyn_cast<LinearOp>(op))
    node.map = std::make_shared<const LinearMap>(toLinearMap(linear));
  if (auto element = dyn_cast<ElementOp>(op))
    node.constant = element.getPosition();
  if (auto sum = dyn_cast<SumOp>(op)) {
    for (const StringRef coefficient : sum.getCoefficients().getAsValueRange<StringAttr>())
      node.coefficients.push_back(parseExact(coefficient).value());
    node.constant = parseExact(sum.getConstant()).value();
  }
  return node;
}

} // namespace ringsmith::circuit
