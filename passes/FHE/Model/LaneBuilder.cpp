#include "passes/FHE/Model/LaneBuilder.h"

#include "passes/FHE/Model/NumberScheme.h"

#include <algorithm>

namespace ringsmith {

std::vector<uint32_t> productDepths(const Formula &formula) {
  std::vector<uint32_t> depths(formula.nodes.size());
  for (Formula::NodeId node = 0; node < formula.nodes.size(); ++node) {
    for (const Formula::NodeId operand : formula.nodes[node].operands)
      depths[node] = std::max(depths[node], depths[operand]);
    depths[node] += formula.nodes[node].kind == Formula::Kind::Product ? 1 : 0;
  }
  return depths;
}

std::optional<Formula::NodeId> findSecretFunction(const Formula &formula,
                                                  std::span<const Port> inputs) {
  const LaneBuilder builder(formula, inputs);
  for (Formula::NodeId node = 0; node < formula.nodes.size(); ++node)
    if (formula.nodes[node].kind == Formula::Kind::Function && !builder.isPublic(node) &&
        formula.nodes[node].function != Formula::Function::Lookup)
      return node;
  return std::nullopt;
}

double upperBound(const Interval &range) {
  const Number size = range.magnitude();
  const auto bound = static_cast<double>(toReal(size));
  return std::isinf(bound) || bound == size ? bound : bound * kRoundUp;
}

LaneBuilder::LaneBuilder(const Formula &formula, std::span<const Port> inputs)
    : formula(formula), inClear(formula.nodes.size(), kSecret) {
  NodeId node = 0;
  for (const Port &port : inputs)
    for (const size_t end = node + port.wires(); node < end; ++node)
      if (port.isPublic) {
        inClear[node] = addToClear(formula.nodes[node], node);
        ++program.clear.inputs;
      }
  for (; node < formula.nodes.size(); ++node) {
    const Formula::Node &source = formula.nodes[node];
    if (!std::ranges::all_of(source.operands, [&](NodeId operand) { return isPublic(operand); }))
      continue;
    Formula::Node copy = source;
    for (NodeId &operand : copy.operands)
      operand = inClear[operand];
    inClear[node] = addToClear(std::move(copy), node);
  }
}

LaneBuilder::Affine LaneBuilder::takePublicTerms(Affine &sum) const {
  Affine taken;
  for (auto term = sum.terms.begin(); term != sum.terms.end();)
    if (isPublic(term->first))
      taken.terms.insert(sum.terms.extract(term++));
    else
      ++term;
  return taken;
}

Number LaneBuilder::reduce(const Number &coefficient, NodeId node) const {
  const NumberType &type = formula.nodes[node].type;
  return type.kind == NumberType::Kind::Modular
             ? Number(centred(coefficient.get_num(), type.modulus()))
             : coefficient;
}

double LaneBuilder::boundOf(NodeId node) const {
  const NumberType &type = formula.nodes[node].type;
  return type.kind == NumberType::Kind::Modular ? INFINITY : upperBound(type.range);
}

LaneBuilder::Id LaneBuilder::add(LaneProgram::Node node) {
  program.nodes.push_back(std::move(node));
  return program.nodes.size() - 1;
}

LaneBuilder::NodeId LaneBuilder::addToClear(Formula::Node node, NodeId origin) {
  program.clear.nodes.push_back(std::move(node));
  program.clearOrigins.push_back(origin);
  return program.clear.nodes.size() - 1;
}

LaneBuilder::NodeId LaneBuilder::addToClear(const Affine &sum, NodeId origin) {
  if (sum.terms.size() == 1 && sum.terms.begin()->second == 1 && sum.constant == 0)
    return inClear[sum.terms.begin()->first];
  Formula::Node node;
  node.kind = Formula::Kind::Sum;
  node.constant = sum.constant;
  Interval range{sum.constant, sum.constant};
  for (const auto &[operand, coefficient] : sum.terms) {
    node.operands.push_back(inClear[operand]);
    node.coefficients.push_back(coefficient);
    const Interval &term = formula.nodes[operand].type.range;
    range.low += coefficient * (coefficient < 0 ? term.high : term.low);
    range.high += coefficient * (coefficient < 0 ? term.low : term.high);
  }
  node.type = formula.nodes[origin].type;
  if (node.type.kind != NumberType::Kind::Modular)
    node.type.range = range;
  return addToClear(std::move(node), origin);
}

LaneBuilder::Id LaneBuilder::addPlaintext(const std::vector<NodeId> &lanes, NodeId origin) {
  double bound = 0;
  for (const NodeId lane : lanes) {
    program.clear.outputs.push_back(lane);
    bound = std::max(bound, upperBound(program.clear.nodes[lane].type.range));
  }
  return add({.kind = LaneProgram::Kind::Clear, .origin = origin, .bound = bound});
}

} // namespace ringsmith
