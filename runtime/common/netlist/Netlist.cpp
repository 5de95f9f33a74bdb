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

Port Port::written() const {
  if (!form)
    return *this;
  Port port{name, 1, shape, isPublic, form->value, notation};
  if (number)
    port.shape.pop_back();
  if (form->hasWord)
    port.number->precision = number.value().precision;
  return port;
}

Port Port::asNumber() const {
  if (number)
    return *this;
  const NumberType type{NumberType::Kind::Integer, {0, (Integer(1) << width) - 1}, 0};
  return {name, 1, shape, isPublic, type, {Notation::Kind::Bits, width}};
}

bool Port::hasPartsOfForm() const {
  if (!form)
    return true;
  const NumberType &value = form->value;
  const bool isReal = value.kind == NumberType::Kind::Real;
  if (!value.isValid() || (isReal && value.range.magnitude() > 0x1p1000) || form->digitBits < 1 ||
      form->digitBits > (number ? PortForm::kMostDigitBits : 1) ||
      (form->hasWord && !(isReal && number)) || (number && shape.empty()))
    return false;
  return *this == written().heldIn(PortForm::of(value, form->digitBits, form->hasWord), !number);
}

Port Port::heldIn(PortForm parts, bool asBits) const {
  Port port{name, 1, shape, isPublic, std::nullopt, notation};
  if (asBits) {
    port.width = parts.parts();
  } else {
    port.shape.push_back(parts.parts());
    port.number = parts.partType();
  }
  port.form = std::move(parts);
  return port;
}

std::vector<Port> writtenPorts(std::span<const Port> ports) {
  std::vector<Port> written;
  for (const Port &port : ports)
    written.push_back(port.written());
  return written;
}

size_t countPortWires(std::span<const Port> ports) {
  size_t wires = 0;
  for (const Port &port : ports)
    wires += port.wires();
  return wires;
}

} // namespace ringsmith
