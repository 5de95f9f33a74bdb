#include "passes/Model/gates/SecretPart.h"

#include <algorithm>

namespace ringsmith::gates {
namespace {

using Literal = Netlist::Literal;

/// The literal that a gate equals, if its operands decide that.
std::optional<Literal> decide(const Netlist::Gate &gate) {
  const auto [low, high] = std::minmax(gate.lhs, gate.rhs);
  if (gate.kind == Netlist::Kind::Xor)
    return low < 2 || low / 2 == high / 2 ? std::optional(low ^ high) : std::nullopt;
  if (low == 0 || low == (high ^ 1))
    return 0;
  return low == 1 || low == high ? std::optional(high) : std::nullopt;
}

/// The circuit's nodes, where no gate or output reads a gate that is decided.
Netlist bypassDecidedGates(Netlist circuit) {
  std::vector<Literal> images;
  for (Literal input = 0; input <= circuit.inputs; ++input)
    images.push_back(2 * input);
  const auto update = [&](Literal &literal) { literal = images[literal / 2] ^ (literal & 1); };
  for (Netlist::Gate &gate : circuit.gates) {
    update(gate.lhs);
    update(gate.rhs);
    images.push_back(decide(gate).value_or(2 * images.size()));
  }
  std::ranges::for_each(circuit.outputs, update);
  return circuit;
}

} // namespace

SecretPart findSecretPart(const Netlist &written, const std::vector<bool> &isPublic) {
  SecretPart part{{}, {0}, 0, bypassDecidedGates(written), {false}};
  const Netlist &circuit = part.circuit;
  const uint32_t firstGate = circuit.inputs + 1;
  std::vector<bool> &isSecret = part.isSecret;
  for (uint32_t input = 0; input < circuit.inputs; ++input)
    isSecret.push_back(!isPublic[input]);
  for (const Netlist::Gate &gate : circuit.gates)
    isSecret.push_back(isSecret[gate.lhs / 2] || isSecret[gate.rhs / 2]);

  std::vector<bool> isRead(isSecret.size());
  for (const Literal output : circuit.outputs)
    isRead[output / 2] = true;
  for (size_t node = isSecret.size(); node-- > firstGate;)
    if (const Netlist::Gate &gate = circuit.gates[node - firstGate]; isRead[node] && isSecret[node])
      isRead[gate.lhs / 2] = isRead[gate.rhs / 2] = true;

  std::vector<Literal> images(isSecret.size());
  const auto addInput = [&](uint32_t node) {
    images[node] = Netlist::input(part.netlist.inputs++);
    part.origins.push_back(node);
  };
  for (uint32_t node = 1; node < firstGate; ++node)
    if (isSecret[node])
      addInput(node);
  part.secretInputs = part.netlist.inputs;
  for (uint32_t node = 0; node < isSecret.size(); ++node)
    if (isRead[node] && !isSecret[node])
      addInput(node);

  const auto imageOf = [&](Literal literal) { return images[literal / 2] ^ (literal & 1); };
  for (uint32_t node = firstGate; node < isSecret.size(); ++node)
    if (const Netlist::Gate &gate = circuit.gates[node - firstGate];
        isRead[node] && isSecret[node]) {
      images[node] = part.netlist.addGate(gate.kind, imageOf(gate.lhs), imageOf(gate.rhs));
      part.origins.push_back(node);
    }
  for (const Literal output : circuit.outputs)
    part.netlist.outputs.push_back(imageOf(output));
  return part;
}

uint32_t andDepth(const Netlist &netlist) {
  std::vector<uint32_t> depths(netlist.inputs + 1);
  for (const Netlist::Gate &gate : netlist.gates)
    depths.push_back(std::max(depths[gate.lhs / 2], depths[gate.rhs / 2]) +
                     (gate.kind == Netlist::Kind::And ? 1 : 0));
  uint32_t depth = 0;
  for (const Literal output : netlist.outputs)
    depth = std::max(depth, depths[output / 2]);
  return depth;
}

} // namespace ringsmith::gates
