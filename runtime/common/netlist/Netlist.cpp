#include "runtime/common/netlist/Netlist.h"

#include "runtime/common/support/Error.h"

namespace ringsmith {

std::vector<uint64_t> Netlist::evaluate(std::span<const uint64_t> inputWires) const {
  if (inputWires.size() != inputs)
    throw Error(Status::BadInput, "the netlist has " + std::to_string(inputs) +
                                      " input wires, but was given " +
                                      std::to_string(inputWires.size()));
  std::vector<uint64_t> nodes;
  nodes.reserve(1 + inputs + gates.size());
  nodes.push_back(0);
  nodes.insert(nodes.end(), inputWires.begin(), inputWires.end());
  auto value = [&](Literal literal) { return nodes.at(literal / 2) ^ (0 - uint64_t{literal & 1}); };
  for (const Gate &gate : gates)
    nodes.push_back(gate.kind == Kind::Xor ? value(gate.lhs) ^ value(gate.rhs)
                                           : value(gate.lhs) & value(gate.rhs));
  std::vector<uint64_t> result;
  result.reserve(outputs.size());
  for (const Literal output : outputs)
    result.push_back(value(output));
  return result;
}

std::string Port::elementName(size_t element) const {
  std::string subscripts;
  for (size_t axis = shape.size(); axis-- > 0; element /= shape[axis])
    subscripts.insert(0, "[" + std::to_string(element % shape[axis]) + "]");
  return name + subscripts;
}

size_t countPortWires(std::span<const Port> ports) {
  size_t wires = 0;
  for (const Port &port : ports)
    wires += port.wires();
  return wires;
}

} // namespace ringsmith
