#include "frontend/bristol/Writer.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/raw_ostream.h"

namespace ringsmith {
namespace {

/// Bristol's gates for a netlist, each writing a wire of its own: wire `inputs + i` for gate i.
class GateList {
public:
  struct Gate {
    llvm::StringRef name;
    llvm::SmallVector<uint32_t, 2> operands;
    int64_t output = -1; ///< Which of the circuit's outputs this is, if any.
  };

  explicit GateList(const Netlist &netlist) : inputs(netlist.inputs) {
    for (uint32_t input = 0; input < inputs; ++input)
      wires[Netlist::input(input)] = input;
    Netlist::Literal literal = 2 * inputs;
    for (const Netlist::Gate &gate : netlist.gates) {
      const uint32_t wire = add({gate.kind == Netlist::Kind::Xor ? "XOR" : "AND",
                                 {getWire(gate.lhs), getWire(gate.rhs)}});
      wires[literal += 2] = wire;
    }
    for (int64_t output = 0; output < std::ssize(netlist.outputs); ++output) {
      uint32_t wire = getWire(netlist.outputs[output]);
      if (wire < inputs || gates[wire - inputs].output >= 0)
        wire = add({"EQW", {wire}});
      gates[wire - inputs].output = output;
    }
  }

  [[nodiscard]] std::span<const Gate> get() const { return gates; }

private:
  uint32_t add(Gate gate) {
    gates.push_back(std::move(gate));
    return inputs + gates.size() - 1;
  }

  uint32_t getWire(Netlist::Literal literal) {
    if (const auto known = wires.find(literal); known != wires.end())
      return known->second;
    const uint32_t wire =
        literal < 2 ? add({"EQ", {literal}}) : add({"INV", {wires.at(literal ^ 1)}});
    wires[literal] = wire;
    return wire;
  }

  uint32_t inputs;
  std::vector<Gate> gates;
  llvm::DenseMap<Netlist::Literal, uint32_t> wires;
};

void writeWidths(llvm::raw_ostream &out, std::span<const Port> ports) {
  out << ports.size();
  for (const Port &port : ports)
    out << ' ' << port.wires();
  out << '\n';
}

} // namespace

void writeBristol(llvm::raw_ostream &out, const Netlist &netlist, std::span<const Port> inputs,
                  std::span<const Port> outputs) {
  const GateList gates(netlist);
  const size_t wires = netlist.inputs + gates.get().size();
  out << gates.get().size() << ' ' << wires << '\n';
  writeWidths(out, inputs);
  writeWidths(out, outputs);
  out << '\n';

  // The format wants the outputs on the last wires.
  std::vector<uint32_t> numbers;
  while (numbers.size() < netlist.inputs)
    numbers.push_back(numbers.size());
  uint32_t nextInner = netlist.inputs;
  for (const GateList::Gate &gate : gates.get()) {
    numbers.push_back(gate.output < 0 ? nextInner++ : wires - netlist.outputs.size() + gate.output);
    out << gate.operands.size() << " 1 ";
    for (const uint32_t operand : gate.operands)
      out << (gate.name == "EQ" ? operand : numbers[operand]) << ' ';
    out << numbers.back() << ' ' << gate.name << '\n';
  }
}

} // namespace ringsmith
