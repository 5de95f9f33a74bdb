#include "passes/Model/tensors/Layouts.h"

#include "runtime/common/netlist/Tensors.h"

#include "passes/Model/tensors/Diagonals.h"
#include "llvm/ADT/IntEqClasses.h"

#include <algorithm>
#include <bit>

namespace ringsmith::tensors {

Layouts::Layouts(const Formula &formula, std::span<const Port> inputs, uint32_t lanes,
                 size_t widestNumbers, Gaps gaps)
    : widths(findWidths(formula)), formula(formula), lanes(lanes) {
  uint32_t next = 0;
  for (const Port &port : inputs) {
    for (size_t wire = 0; wire < port.wires(); ++wire)
      inputPlaces.push_back(port.isPublic ? kPublic : next++);
    next = (next + lanes - 1) / lanes * lanes;
  }
  joinElementwise();

  std::vector<NodeId> takenApart;
  for (const Formula::Node &node : formula.nodes)
    if (node.kind == Formula::Kind::Extract) {
      takenApart.push_back(leaders[node.operands[0]]);
      widestNumbers = std::max<size_t>(widestNumbers, widths[node.operands[0]]);
    }
  numberLanes = takesInputsApart() ? lanes : std::min<size_t>(std::bit_ceil(widestNumbers), lanes);
  for (const NodeId tensor : takenApart)
    if (!layouts.contains(tensor))
      layouts[tensor] = Layout::inOrder(widths[tensor], numberLanes);
  std::map<NodeId, Layout> other = layouts;
  size = layOut(Gaps::Filled);
  if (gaps == Gaps::Filled || lanes == 1)
    return;
  // A gap that stays empty is lost to all later layers, and one of them may need it.
  std::swap(layouts, other);
  if (const Size loose = layOut(gaps);
      loose.ciphertexts <= size.ciphertexts && loose.diagonals < size.diagonals)
    size = loose;
  else
    std::swap(layouts, other);
}

Layouts::Size Layouts::layOut(Gaps gaps) {
  Size total;
  for (NodeId id = 0; id < formula.nodes.size(); ++id) {
    if (formula.nodes[id].kind != Formula::Kind::Linear)
      continue;
    const LinearMap &map = *formula.nodes[id].map;
    const Layout input = ofOperands(id);
    if (!layouts.contains(leaders[id]))
      layouts[leaders[id]] = Layout::after(map, input, lanes, gaps);
    total.ciphertexts += of(id).vectors().size();
    total.diagonals += lanes > 1 ? Diagonals::estimate(map, input, of(id)) : 0;
  }
  return total;
}

void Layouts::joinElementwise() {
  llvm::IntEqClasses classes(formula.nodes.size());
  for (NodeId id = 0; id < formula.nodes.size(); ++id) {
    if (widths[id] == 0 || formula.nodes[id].kind == Formula::Kind::Linear)
      continue;
    for (const NodeId operand : formula.nodes[id].operands)
      if (widths[operand] != 0)
        classes.join(id, operand);
  }
  for (NodeId id = 0; id < formula.nodes.size(); ++id)
    leaders.push_back(classes.findLeader(id));
}

bool Layouts::takesInputsApart() const {
  const auto isInput = [&](NodeId id) { return id < formula.inputs; };
  for (NodeId id = 0; id < formula.nodes.size(); ++id)
    if (const Formula::Node &node = formula.nodes[id];
        std::ranges::any_of(node.operands, isInput) &&
        (node.kind != Formula::Kind::Linear || !readsInputs(id)))
      return true;
  return std::ranges::any_of(formula.outputs, isInput);
}

bool Layouts::readsInputs(NodeId linear) const {
  return std::ranges::all_of(formula.nodes[linear].operands, [&](NodeId operand) {
    return operand < formula.inputs && inputPlaces[operand] != kPublic;
  });
}

Layout Layouts::ofOperands(NodeId linear) const {
  const std::vector<NodeId> &operands = formula.nodes[linear].operands;
  if (widths[operands[0]] != 0)
    return of(operands[0]);
  if (!readsInputs(linear))
    return Layout::inOrder(operands.size(), numberLanes);
  Layout layout{lanes, {}};
  for (const NodeId operand : operands)
    layout.places.push_back(inputPlaces[operand]);
  return layout;
}

} // namespace ringsmith::tensors
