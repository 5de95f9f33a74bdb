#include "passes/Model/words/GateBuilder.h"

#include <algorithm>

namespace ringsmith {

using Bit = GateBuilder::Bit;

// The sum is no deeper than the three bits are, and the carry takes one AND.
GateBuilder::TwoBits GateBuilder::addThree(Bit x, Bit y, Bit z) {
  const Bit xz = differ(x, z);
  const Bit carry = differ(both(xz, differ(y, z)), z);
  return {carry, differ(xz, y)};
}

Bit NetlistGates::gate(Netlist::Kind kind, Bit a, Bit b) {
  depths.push_back(std::max(depths[a / 2], depths[b / 2]) + (kind == Netlist::Kind::And ? 1 : 0));
  return netlist.addGate(kind, a, b);
}

Bit NetlistGates::both(Bit a, Bit b) {
  const auto [low, high] = std::minmax(a, b);
  return low == 0 ? 0 : low == 1 ? high : gate(Netlist::Kind::And, a, b);
}

Bit NetlistGates::differ(Bit a, Bit b) {
  return std::min(a, b) < 2 ? a ^ b : gate(Netlist::Kind::Xor, a, b);
}

Netlist NetlistGates::finish(std::span<const Bit> outputs, std::vector<uint32_t> *kept) const {
  const size_t firstGate = netlist.inputs + 1;
  std::vector<bool> isUsed(firstGate + size());
  for (const Bit output : outputs)
    isUsed[output / 2] = true;
  for (size_t gate = size(); gate-- > 0;)
    if (isUsed[firstGate + gate])
      isUsed[netlist.gates[gate].lhs / 2] = isUsed[netlist.gates[gate].rhs / 2] = true;

  Netlist used;
  used.inputs = netlist.inputs;
  std::vector<Bit> renumbered(isUsed.size());
  for (uint32_t input = 0; input < netlist.inputs; ++input)
    renumbered[input + 1] = Netlist::input(input);
  const auto renumber = [&](Bit bit) { return renumbered[bit / 2] ^ bit % 2; };
  for (uint32_t position = 0; position < size(); ++position) {
    if (!isUsed[firstGate + position])
      continue;
    const auto [kind, lhs, rhs] = netlist.gates[position];
    renumbered[firstGate + position] = used.addGate(kind, renumber(lhs), renumber(rhs));
    if (kept != nullptr)
      kept->push_back(position);
  }
  std::ranges::transform(outputs, std::back_inserter(used.outputs), renumber);
  return used;
}

} // namespace ringsmith
