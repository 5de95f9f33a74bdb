#include "passes/Model/gates/gentry_halevi/Recrypts.h"

namespace ringsmith::gates {
namespace {

using Literal = Netlist::Literal;

std::vector<uint32_t> countReaders(const Netlist &netlist) {
  std::vector<uint32_t> readers(1 + netlist.inputs + netlist.gates.size());
  for (const Netlist::Gate &gate : netlist.gates) {
    ++readers[gate.lhs / 2];
    ++readers[gate.rhs / 2];
  }
  return readers;
}

class Placer {
public:
  Placer(const Netlist &netlist, const Sizes &model)
      : model(model), program(netlist.inputs), sizes(netlist.inputs, model.source),
        wires(2 * (1 + netlist.inputs + netlist.gates.size()), kNone) {
    for (Wire source = 0; source < netlist.inputs; ++source)
      wires[Netlist::input(source)] = source;
  }

  void addGate(const Netlist::Gate &written, uint32_t node) {
    const auto kind = written.kind == Netlist::Kind::And ? Gate::Kind::And : Gate::Kind::Xor;
    const uint32_t lhs = written.lhs / 2, rhs = written.rhs / 2;
    // This ends, since every set has room for the product of two recrypted wires.
    while (boundOf(kind, written) > model.mostToRecrypt)
      recrypt(sizeOf(lhs) >= sizeOf(rhs) ? lhs : rhs);
    wires[2 * node] = add({kind, {wireOf(written.lhs), wireOf(written.rhs)}, node});
  }

  void recrypt(uint32_t node) {
    wires[2 * node] = add({Gate::Kind::Recrypt, {wires[2 * node]}, node});
    wires[2 * node + 1] = kNone;
  }

  [[nodiscard]] double sizeOf(uint32_t node) const { return sizes[wires[2 * node]]; }

  GateProgram finish(const std::vector<Literal> &outputs) {
    for (const Literal output : outputs) {
      if (sizeOfLiteral(output) > model.mostToDecrypt)
        recrypt(output / 2);
      program.outputs.push_back(wireOf(output));
    }
    return std::move(program);
  }

private:
  static constexpr Wire kNone = UINT32_MAX;

  [[nodiscard]] double sizeOfLiteral(Literal literal) const {
    return sizeOf(literal / 2) + literal % 2;
  }

  [[nodiscard]] double boundOf(Gate::Kind kind, const Netlist::Gate &gate) const {
    return model.of({kind, {0, 1}}, {sizeOfLiteral(gate.lhs), sizeOfLiteral(gate.rhs)});
  }

  Wire add(Gate gate) {
    sizes.push_back(model.of(gate, sizes));
    return program.add(std::move(gate));
  }

  Wire wireOf(Literal literal) {
    if (wires[literal] == kNone)
      wires[literal] = add({Gate::Kind::Not, {wires[literal ^ 1]}, literal / 2});
    return wires[literal];
  }

  const Sizes &model;
  GateProgram program;
  std::vector<double> sizes; ///< By wire.
  std::vector<Wire> wires;   ///< The latest for each literal. A negation is made when first read.
};

} // namespace

GateProgram placeRecrypts(const Netlist &netlist, const Sizes &sizes, Eagerness eagerness) {
  const std::vector<uint32_t> readers = countReaders(netlist);
  Placer placer(netlist, sizes);
  uint32_t node = netlist.inputs;
  for (const Netlist::Gate &gate : netlist.gates) {
    placer.addGate(gate, ++node);
    if (eagerness == Eagerness::Always ||
        (eagerness == Eagerness::Shared && readers[node] > 1 &&
         placer.sizeOf(node) * sizes.recrypted > sizes.mostToRecrypt))
      placer.recrypt(node);
  }
  return placer.finish(netlist.outputs);
}

} // namespace ringsmith::gates
