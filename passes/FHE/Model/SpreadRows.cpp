#include "passes/FHE/Model/LaneBuilder.h"

#include <optional>

namespace ringsmith {
namespace {

using FormulaKind = Formula::Kind;
using Step = LaneProgram::Kind;

class Spreader : LaneBuilder {
public:
  Spreader(const Formula &formula, std::span<const Port> inputs, uint64_t maxRows)
      : LaneBuilder(formula, inputs), maxRows(maxRows), values(formula.nodes.size()) {}

  LaneProgram run() && {
    for (NodeId node = 0; node < formula.nodes.size(); ++node)
      if (!isPublic(node))
        values[node] = convert(node);
    for (const NodeId output : formula.outputs)
      program.outputs.push_back(isPublic(output) ? combine({{{output, 1}}, 0}, output)
                                                 : valueOf(output));
    return std::move(program);
  }

private:
  Id valueOf(NodeId node) {
    std::optional<Id> &value = values[node];
    if (!value)
      value = addPlaintext({addToClear(Affine{{{node, 1}}, 0}, node)}, node);
    return *value;
  }

  Id combine(Affine sum, NodeId origin) {
    const Affine clear = takePublicTerms(sum);
    LaneProgram::Node node{.kind = Step::Combine,
                           .origin = origin,
                           .constant = reduce(sum.constant, origin),
                           .bound = boundOf(origin)};
    for (const auto &[operand, coefficient] : sum.terms) {
      node.operands.push_back(valueOf(operand));
      node.numbers.push_back(reduce(coefficient, origin));
    }
    if (!clear.terms.empty()) {
      node.operands.push_back(addPlaintext({addToClear(clear, origin)}, origin));
      node.numbers.emplace_back(1);
    }
    return add(std::move(node));
  }

  /// 1, or 1 / n for a mean of n rows, where a slot carries a row, and 0 elsewhere.
  Id rowWeights(FormulaKind kind, NodeId origin) {
    std::optional<Id> &known = kind == FormulaKind::RowMean ? meanWeights : sumWeights;
    if (known)
      return *known;
    auto make = [&](FormulaKind step, std::vector<NodeId> operands, const NumberType &type) {
      return addToClear({step, std::move(operands), {}, 0, Formula::Function::Reciprocal, type},
                        origin);
    };
    const NumberType share{NumberType::Kind::Real, {0, 1}, 0};
    NodeId weight = make(FormulaKind::IsRow, {}, {NumberType::Kind::Integer, {0, 1}, 0});
    if (kind == FormulaKind::RowMean) {
      const NodeId count =
          make(FormulaKind::RowCount, {}, {NumberType::Kind::Integer, {1, 0x1p40}, 0});
      weight =
          make(FormulaKind::Product, {weight, make(FormulaKind::Function, {count}, share)}, share);
    }
    const Id weights = known.emplace(addPlaintext({weight}, origin));
    program.nodes[weights].total = kind == FormulaKind::RowMean ? 1 : static_cast<double>(maxRows);
    return weights;
  }

  Id convert(NodeId node) {
    const Formula::Node &source = formula.nodes[node];
    switch (source.kind) {
    case FormulaKind::Input:
      return add({.kind = Step::Input, .origin = node});
    case FormulaKind::Sum: {
      Affine sum{{}, source.constant};
      for (size_t i = 0; i < source.operands.size(); ++i)
        sum.terms[source.operands[i]] += source.coefficients[i];
      return combine(std::move(sum), node);
    }
    case FormulaKind::Product:
      return add({Step::Mul, node, {valueOf(source.operands[0]), valueOf(source.operands[1])}});
    case FormulaKind::Function:
      return add({Step::Lookup, node, {valueOf(source.operands[0])}, source.coefficients});
    default:
      const Id masked =
          add({Step::Mul, node, {valueOf(source.operands[0]), rowWeights(source.kind, node)}});
      return add(
          {.kind = Step::RowSum, .origin = node, .operands = {masked}, .bound = boundOf(node)});
    }
  }

  uint64_t maxRows;
  std::vector<std::optional<Id>> values;
  std::optional<Id> sumWeights;
  std::optional<Id> meanWeights;
};

} // namespace

LaneProgram spreadRows(const Formula &formula, std::span<const Port> inputs, uint64_t maxRows) {
  return Spreader(formula, inputs, maxRows).run();
}

} // namespace ringsmith
