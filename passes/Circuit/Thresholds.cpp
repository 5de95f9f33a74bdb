#include "passes/Circuit/Thresholds.h"

#include "dialects/Circuit/Ports.h"
#include "passes/Model/numbers/Fold.h"
#include "passes/Model/numbers/Functions.h"
#include "runtime/common/manifest/Manifest.h"
#include "runtime/common/netlist/Evaluate.h"

using namespace mlir;
using namespace ringsmith::numbers;

namespace ringsmith {
namespace {

/// The keys of what the live `Order`s of a formula take.
struct Keys {
  std::map<NodeId, Integer> constants;
  std::map<NodeId, Interval> ranges; ///< Those of secret real inputs.
};

Keys findKeys(const WrittenFormula &written) {
  const TracedFormula &formula = written.formula;
  const std::vector<uint32_t> uses = formula.countUses();
  std::vector<NodeId> orders;
  for (NodeId id = 0; id < formula.nodes.size(); ++id)
    if (uses[id] != 0 && isFunction(formula.nodes[id], Order))
      orders.push_back(id);
  if (orders.empty())
    return {};
  TracedFormula operands = formula;
  operands.outputs.clear();
  for (const NodeId order : orders)
    operands.outputs.push_back(formula.nodes[order].operands[0]);
  operands = fold(operands, Sums::Join);

  const std::vector<bool> isSecret = circuit::findSecretWires(written.inputs);
  const auto keyOf = [](const Number &value) { return orderKey(toDouble(value)); };
  Keys keys;
  for (const auto [order, id] : llvm::zip_equal(orders, operands.outputs))
    if (const Node &node = operands.nodes[id]; node.kind == Kind::Sum && node.operands.empty())
      keys.constants[order] = keyOf(node.constant);
    else if (node.kind == Kind::Input && isSecret[id] && isReal(node.type))
      keys.ranges[order] = {keyOf(node.type.range.low), keyOf(node.type.range.high)};
  return keys;
}

/// Gives each key the hull of the ranges that it meets: in a difference, or in the maxima of an
/// `argmax`.
void spreadRanges(const Formula &formula, std::map<NodeId, Interval> &ranges) {
  const auto spread = [&](NodeId from, NodeId to) {
    if (const auto found = ranges.find(from); found != ranges.end()) {
      Interval &hull = ranges.try_emplace(to, found->second).first->second;
      hull = {std::min(hull.low, found->second.low), std::max(hull.high, found->second.high)};
    }
  };
  std::vector<NodeId> meetings;
  for (NodeId id = 0; id < formula.nodes.size(); ++id)
    if (const Node &node = formula.nodes[id]; node.kind == Kind::Sum || isFunction(node, Max)) {
      meetings.push_back(id);
      for (const NodeId operand : node.operands)
        spread(operand, id);
    }
  for (const NodeId id : llvm::reverse(meetings))
    for (const NodeId operand : formula.nodes[id].operands)
      spread(id, operand);
}

/// Makes each of `nodes` a copy of a new last input.
void turnIntoInputs(WrittenFormula &written, ArrayRef<NodeId> nodes,
                    const std::map<NodeId, Interval> &ranges) {
  TracedFormula &formula = written.formula;
  const auto shift = [&](NodeId &id) { id += id < formula.inputs ? 0 : nodes.size(); };
  for (Node &node : formula.nodes)
    llvm::for_each(node.operands, shift);
  llvm::for_each(formula.outputs, shift);
  for (WrittenFormula::Claim &claim : written.claims)
    shift(claim.node);
  TracedFormula added;
  for (const NodeId id : nodes) {
    const NodeId input = added.add(
        makeNode(Kind::Input, {NumberType::Kind::Integer, ranges.at(id), 0}), formula.origins[id]);
    formula.nodes[id] = makeSum({}, {formula.inputs + input}, {1}, 0);
  }
  formula.nodes.insert(formula.nodes.begin() + formula.inputs, added.nodes.begin(),
                       added.nodes.end());
  formula.origins.insert(formula.origins.begin() + formula.inputs, added.origins.begin(),
                         added.origins.end());
  formula.inputs += nodes.size();
}

/// The values of the thresholds' wires, and the ports before theirs.
struct Binding {
  std::vector<Integer> wires;
  ArrayRef<Port> before;
};

Binding takePorts(ModuleOp module, std::vector<Port> &ports) {
  const auto list = module->getAttrOfType<DenseI64ArrayAttr>(circuit::kThresholdsAttrName);
  if (!list)
    return {};
  const auto first = llvm::find_if(ports, circuit::holdsThresholds) - ports.begin();
  const int64_t *key = list.asArrayRef().begin();
  std::vector<Integer> wires;
  for (const Port &port : llvm::make_filter_range(ports, circuit::holdsThresholds))
    for (size_t element = 0; element < port.elements(); ++element, ++key)
      for (uint32_t bit = 0; bit < port.width; ++bit)
        wires.push_back(port.form ? Integer((*key - port.form->base) >> bit & 1) : Integer(*key));
  std::erase_if(ports, circuit::holdsThresholds);
  return {std::move(wires), ArrayRef(ports).take_front(first)};
}

/// Makes constants of the inputs from `first` on, in the one of the two circuits that has inputs.
/// Those of a formula are its last.
void bindInputs(Formula &formula, Netlist &netlist, size_t first, ArrayRef<Integer> values) {
  if (formula.inputs != 0) {
    formula.inputs -= values.size();
    for (auto [node, value] : llvm::zip(llvm::drop_begin(formula.nodes, first), values))
      node = makeSum(node.type, {}, {}, value);
  }
  if (netlist.inputs == 0)
    return;
  const auto bind = [&](Netlist::Literal &literal) {
    if (literal >= Netlist::input(first + values.size()))
      literal -= 2 * values.size();
    else if (literal >= Netlist::input(first))
      literal = values[(literal - Netlist::input(first)) / 2].get_ui() ^ literal % 2;
  };
  netlist.inputs -= values.size();
  for (Netlist::Gate &gate : netlist.gates) {
    bind(gate.lhs);
    bind(gate.rhs);
  }
  llvm::for_each(netlist.outputs, bind);
}

} // namespace

void hideThresholds(ModuleOp module, WrittenFormula &written) {
  if (module->hasAttr(circuit::kThresholdsAttrName))
    return;
  Keys keys = findKeys(written);
  if (keys.constants.empty())
    return;
  spreadRanges(written.formula, keys.ranges);
  // Equal thresholds stay apart, since sharing would show that they are equal.
  std::map<std::pair<Number, Number>, std::vector<NodeId>> byRange;
  for (const auto &[id, key] : keys.constants)
    if (const auto met = keys.ranges.find(id);
        met != keys.ranges.end() && met->second.low < key && key < met->second.high)
      byRange[{met->second.low, met->second.high}].push_back(id);

  std::vector<NodeId> hidden;
  for (const auto [index, entry] : llvm::enumerate(byRange)) {
    const std::vector<NodeId> &nodes = entry.second;
    written.inputs.push_back({circuit::kThresholdsPrefix.str() + std::to_string(index),
                              1,
                              {static_cast<uint32_t>(nodes.size())},
                              /*isPublic=*/true,
                              NumberType{NumberType::Kind::Integer, keys.ranges[nodes[0]], 0}});
    llvm::append_range(hidden, nodes);
  }
  if (hidden.empty())
    return;
  turnIntoInputs(written, hidden, keys.ranges);
  std::vector<int64_t> values;
  values.reserve(hidden.size());
  for (const NodeId id : hidden)
    values.push_back(keys.constants[id].get_si());
  module->setAttr(circuit::kThresholdsAttrName, Builder(module).getDenseI64ArrayAttr(values));
}

void bindReference(ModuleOp module, Manifest &manifest) {
  const auto [wires, before] = takePorts(module, manifest.inputPorts);
  bindInputs(manifest.referenceFormula, manifest.reference, countPortWires(before), wires);
}

void bindClearPart(ModuleOp module, Manifest &manifest) {
  const auto [wires, before] = takePorts(module, manifest.inputPorts);
  bindInputs(manifest.clearFormula, manifest.clear,
             llvm::count(circuit::findSecretWires(before), false), wires);
}

} // namespace ringsmith
