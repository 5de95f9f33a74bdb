#include "passes/Circuit/ScaledFormula.h"

#include "passes/Model/numbers/Exact.h"
#include "passes/Model/numbers/Functions.h"
#include "runtime/common/netlist/Notation.h"
#include "runtime/common/netlist/NumberText.h"

using namespace ringsmith::numbers;

namespace ringsmith {

static Integer scaleOf(uint32_t places) {
  return Notation{Notation::Kind::Decimal, places}.scale();
}

static uint32_t placesOfConstant(const Number &value) {
  return value.get_den() == 1 ? 0 : countPlaces(value).value();
}

NodeId ScaledFormula::addScaled(Node node, uint32_t ownPlaces) {
  if (ownPlaces > kMaxDecimalPlaces)
    throw FormulaError{origin, "this decimal has more than " + std::to_string(kMaxDecimalPlaces) +
                                   " places"};
  const NodeId id = formula.add(std::move(node), origin);
  if (ownPlaces != 0)
    places[id] = ownPlaces;
  return id;
}

NodeId ScaledFormula::addInput(const NumberType &type, uint32_t ownPlaces) {
  ++formula.inputs;
  return addScaled(makeNode(Kind::Input, type), ownPlaces);
}

NodeId ScaledFormula::addEntry(NodeId index, std::vector<Number> table, uint32_t leastPlaces) {
  for (const Number &entry : table)
    leastPlaces = std::max(leastPlaces, placesOfConstant(entry));
  if (leastPlaces != 0)
    for (const Integer scale = scaleOf(leastPlaces); Number &entry : table)
      entry *= scale;
  Node node = makeFunction(Entry, index, std::move(table));
  node.type = {};
  return addScaled(std::move(node), leastPlaces);
}

NodeId ScaledFormula::withPlaces(NodeId id, uint32_t wanted) {
  if (wanted <= placesOf(id))
    return id;
  return addScaled(makeSum({}, {id}, {scaleOf(wanted - placesOf(id))}, 0), wanted);
}

NodeId ScaledFormula::addSum(Node sum) {
  uint32_t own = 0;
  if (!isReal(sum.type)) {
    own = placesOfConstant(sum.constant);
    for (size_t term = 0; term < sum.operands.size(); ++term)
      own = std::max(own, placesOf(sum.operands[term]) + placesOfConstant(sum.coefficients[term]));
  }
  if (own != 0)
    sum.constant *= scaleOf(own);
  for (size_t term = 0; term < sum.operands.size(); ++term)
    if (const uint32_t theirs = placesOf(sum.operands[term]); theirs != own)
      sum.coefficients[term] *= Number(scaleOf(own)) / scaleOf(theirs);
  return addScaled(std::move(sum), own);
}

NodeId ScaledFormula::add(Node node) {
  if (node.kind == Kind::Sum)
    return addSum(std::move(node));
  if (isReal(node.type) || isFunction(node, Order)) {
    for (NodeId &operand : node.operands)
      if (placesOf(operand) != 0)
        operand = addSum(makeSum(realType(), {operand}, {1}, 0));
    return addScaled(std::move(node), 0);
  }
  if (node.kind == Kind::Product) {
    const uint32_t both = placesOf(node.operands[0]) + placesOf(node.operands[1]);
    return addScaled(std::move(node), both);
  }
  const auto values = std::span(node.operands).subspan(isChoice(node) ? 1 : 0);
  uint32_t most = 0;
  for (const NodeId operand : values)
    most = std::max(most, placesOf(operand));
  for (NodeId &operand : values)
    operand = withPlaces(operand, most);
  const bool isWhole = node.kind == Kind::RowArgMax || isFunction(node, Negative) ||
                       isFunction(node, Zero) || isFunction(node, Quotient);
  return addScaled(std::move(node), isWhole ? 0 : most);
}

} // namespace ringsmith
