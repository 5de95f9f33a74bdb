#include "runtime/common/netlist/Tensors.h"

#include "runtime/common/netlist/LinearMap.h"

#include <algorithm>

namespace ringsmith {

bool hasTensors(const Formula &formula) {
  return std::ranges::any_of(formula.nodes, [](const Formula::Node &node) {
    return node.kind == Formula::Kind::Linear || node.kind == Formula::Kind::Extract;
  });
}

std::vector<uint32_t> findWidths(const Formula &formula) {
  std::vector<uint32_t> widths;
  widths.reserve(formula.nodes.size());
  for (const Formula::Node &node : formula.nodes) {
    uint32_t width = 0;
    if (node.kind == Formula::Kind::Linear)
      width = node.map->outputs();
    else if (node.kind != Formula::Kind::Extract && node.kind != Formula::Kind::BatchSum)
      for (const Formula::NodeId operand : node.operands)
        width = std::max(width, widths[operand]);
    widths.push_back(width);
  }
  return widths;
}

static bool suitsTensors(const Formula &formula, Formula::NodeId id,
                         std::span<const uint32_t> widths) {
  using enum Formula::Kind;
  const Formula::Node &node = formula.nodes[id];
  const auto isTensor = [&](Formula::NodeId operand) { return widths[operand] != 0; };
  const auto fits = [&](Formula::NodeId operand) {
    const Formula::Node &other = formula.nodes[operand];
    return widths[operand] == widths[id] || (other.kind == Sum && other.operands.empty());
  };
  if (isTensor(id) && node.type.kind != NumberType::Kind::Real)
    return false;
  switch (node.kind) {
  case Linear:
    return std::ranges::any_of(node.operands, isTensor)
               ? node.operands.size() == 1 && widths[node.operands[0]] == node.map->inputs()
               : node.operands.size() == node.map->inputs();
  case Extract:
    return node.constant < widths[node.operands[0]];
  case BatchSum:
    return node.operands.size() == 1 || std::ranges::all_of(node.operands, isTensor);
  case Function:
    if (node.isExactFunction() || node.function == Formula::Function::Argument ||
        node.function == Formula::Function::Table || node.function == Formula::Function::Lookup ||
        (node.function == Formula::Function::Softmax && isTensor(id)))
      return false;
    [[fallthrough]];
  case Input:
  case Sum:
  case Product:
    return std::ranges::all_of(node.operands, fits);
  default:
    return false;
  }
}

std::optional<Formula::NodeId> findTensorMisuse(const Formula &formula) {
  if (!hasTensors(formula))
    return std::nullopt;
  const std::vector<uint32_t> widths = findWidths(formula);
  for (Formula::NodeId id = 0; id < formula.nodes.size(); ++id)
    if (!suitsTensors(formula, id, widths))
      return id;
  for (const Formula::NodeId output : formula.outputs)
    if (widths[output] != 0)
      return output;
  return std::nullopt;
}

} // namespace ringsmith
