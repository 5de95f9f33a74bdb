#include "passes/Model/exact/Source.h"

#include "passes/Model/numbers/Exact.h"
#include "passes/Model/numbers/Functions.h"

#include <algorithm>

namespace ringsmith::exact {

using numbers::isFunction;
using numbers::isReal;
using Function = Formula::Function;

Source::Source(numbers::TracedFormula flat, std::vector<Port> inputPorts,
               std::vector<Port> outputPorts)
    : formula(std::move(flat)), inputs(std::move(inputPorts)), outputs(std::move(outputPorts)),
      uses(formula.countUses()), needsDigits(inputs.size()), needsWord(inputs.size()) {
  for (size_t port = 0; port < inputs.size(); ++port) {
    portOf.insert(portOf.end(), inputs[port].wires(), port);
    isSecret.insert(isSecret.end(), inputs[port].wires(), !inputs[port].isPublic);
  }
  isSecret = formula.spreadFrom(std::move(isSecret));
  findNeeds();
  for (const size_t port : portOf)
    hasBits.push_back(needsDigits[port]);
  tables.emplace(formula, hasBits);
  hasBits.resize(formula.nodes.size());
  for (NodeId id = 0; id < formula.nodes.size(); ++id) {
    const Node &node = formula.nodes[id];
    if (!isSecret[id] || isOwnBit(id))
      hasBits[id] = true;
    else if (id >= formula.inputs)
      hasBits[id] =
          node.kind != Kind::RowSum && node.type.kind == NumberType::Kind::Integer &&
          std::ranges::all_of(node.operands, [&](NodeId each) -> bool { return hasBits[each]; });
  }
}

bool Source::isOwnBit(NodeId id) const {
  const Node &node = formula.nodes[id];
  const bool isMadeOfWords =
      node.kind == Kind::Function ? numbers::isChoice(node) : !numbers::comparesRows(node);
  return isMadeOfWords && node.type.kind == NumberType::Kind::Integer &&
         node.type.range.high - node.type.range.low <= 1;
}

bool Source::computesReals() const {
  const auto holdsReals = [&](NodeId id) { return isReal(formula.nodes[id].type); };
  for (NodeId id = formula.inputs; id < formula.nodes.size(); ++id)
    if (holdsReals(id))
      return true;
  return std::ranges::any_of(formula.outputs, holdsReals);
}

// A word can be made of bits, but not the reverse. So all that precedes a comparison is in bits.
void Source::findNeeds() {
  std::vector<bool> isWanted(formula.nodes.size());
  const auto noteUse = [&](NodeId operand, bool isOrdered) {
    if (operand < formula.inputs && (isOrdered || isReal(formula.nodes[operand].type)))
      (isOrdered ? needsDigits : needsWord)[portOf[operand]] = true;
  };
  for (const NodeId output : formula.outputs)
    noteUse(output, false);
  for (NodeId id = formula.nodes.size(); id-- > 0;) {
    const Node &node = formula.nodes[id];
    const bool inBits = isWanted[id] && !isOwnBit(id);
    if (id < formula.inputs && inBits)
      needsDigits[portOf[id]] = true;
    const bool chooses = numbers::isChoice(node);
    const bool compares = (node.isExactFunction() && !chooses) || numbers::comparesRows(node);
    for (const NodeId operand : node.operands) {
      noteUse(operand, isFunction(node, Function::Order));
      if (inBits || compares || (chooses && operand == node.operands[0]))
        isWanted[operand] = true;
    }
  }
}

} // namespace ringsmith::exact
