#include "passes/FHE/LaneBuilder.h"
#include "passes/FHE/TensorValues.h"

#include <optional>

namespace ringsmith::fhe {
namespace {

using FormulaKind = Formula::Kind;

class Spreader : LaneBuilder {
public:
  Spreader(const circuit::LocatedFormula &source, std::span<const Port> inputs, uint64_t maxRows,
           mlir::OpBuilder &builder)
      : LaneBuilder(source, inputs, 1, builder), maxRows(maxRows), values(formula.nodes.size()),
        layouts(formula, inputs, 1, 1), tensors(*this, layouts) {}

  LaidOut run() && {
    for (NodeId node = 0; node < formula.nodes.size(); ++node) {
      isMasked.push_back(vanishesWithoutRow(formula.nodes[node]));
      if (tensors.isTensor(node))
        tensors.compute(node, [&](std::span<const NodeId> one) { return ciphertextOf(one[0]); });
      else if (!isPublic(node))
        values[node] = convert(node);
    }
    std::vector<Id> outputs;
    outputs.reserve(formula.outputs.size());
    for (const NodeId output : formula.outputs)
      outputs.push_back(ciphertextOf(output));
    return finish(outputs);
  }

private:
  Id valueOf(NodeId node) {
    std::optional<Id> &value = values[node];
    if (!value)
      value = addPlaintext({addToClear(Affine{{{node, 1}}, 0}, node)}, node);
    return *value;
  }

  Id ciphertextOf(NodeId node) {
    return isPublic(node) ? combine({{{node, 1}}, 0}, node) : valueOf(node);
  }

  [[nodiscard]] bool vanishesWithoutRow(const Formula::Node &node) const {
    const auto vanishes = [&](NodeId operand) -> bool { return isMasked[operand]; };
    if (node.kind == FormulaKind::Sum)
      return node.constant == 0 && llvm::all_of(node.operands, vanishes);
    return node.kind == FormulaKind::IsRow ||
           (node.kind == FormulaKind::Product && llvm::any_of(node.operands, vanishes));
  }

  Id combine(Affine sum, NodeId origin) {
    const Affine known = takePublicTerms(sum);
    std::vector<std::pair<Id, Number>> terms;
    terms.reserve(sum.terms.size() + 1);
    for (const auto &[operand, coefficient] : sum.terms)
      terms.emplace_back(valueOf(operand), reduce(coefficient, origin));
    if (!known.terms.empty())
      terms.emplace_back(addPlaintext({addToClear(known, origin)}, origin), 1);
    return withBound(addCombine(terms, reduce(sum.constant, origin), origin), boundOf(origin));
  }

  Id rowWeights(FormulaKind kind, NodeId origin) {
    std::optional<Id> &known = kind == FormulaKind::RowMean ? meanWeights : sumWeights;
    if (known)
      return *known;
    return known.emplace(
        addPlaintext({addRowWeight(kind, origin)}, origin,
                     kind == FormulaKind::RowMean ? 1 : static_cast<double>(maxRows)));
  }

  Id convert(NodeId node) {
    const Formula::Node &source = formula.nodes[node];
    switch (source.kind) {
    case FormulaKind::Input:
      return addInput(node);
    case FormulaKind::Sum: {
      Affine sum{{}, source.constant};
      for (size_t i = 0; i < source.operands.size(); ++i)
        sum.terms[source.operands[i]] += source.coefficients[i];
      return combine(std::move(sum), node);
    }
    case FormulaKind::Product: {
      const Id lhs = valueOf(source.operands[0]);
      return addProduct(lhs, valueOf(source.operands[1]), node);
    }
    case FormulaKind::Extract:
      return tensors.locate(node).first;
    case FormulaKind::BatchSum:
      return tensors.leavesTensors(node) ? tensors.addUp(node)
                                         : addSlotSum(valueOf(source.operands[0]), node);
    case FormulaKind::Function:
      if (source.function == Formula::Function::Settle)
        return addRealPart(valueOf(source.operands[0]), source.coefficients[2], node);
      return addLookup(valueOf(source.operands[0]), source.coefficients, node);
    case FormulaKind::RowShift:
      return addRotation(ciphertextOf(source.operands[0]), source.constant.get_num().get_ui(),
                         node);
    case FormulaKind::RowFirst: // A result shows no other slot.
      return ciphertextOf(source.operands[0]);
    default:
      const Id term = valueOf(source.operands[0]);
      const Id masked = source.kind == FormulaKind::RowSum && isMasked[source.operands[0]]
                            ? term
                            : addProduct(term, rowWeights(source.kind, node), node);
      return withBound(addRowSum(masked, node), boundOf(node));
    }
  }

  uint64_t maxRows;
  std::vector<std::optional<Id>> values;
  tensors::Layouts layouts;
  TensorValues tensors;
  std::vector<bool> isMasked; ///< Whether a node is 0 in every slot without a row.
  std::optional<Id> sumWeights;
  std::optional<Id> meanWeights;
};

} // namespace

LaidOut spreadRows(const circuit::LocatedFormula &source, std::span<const Port> inputs,
                   uint64_t maxRows, mlir::OpBuilder &builder) {
  return Spreader(source, inputs, maxRows, builder).run();
}

} // namespace ringsmith::fhe
