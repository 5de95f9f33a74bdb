#pragma once

#include "runtime/common/netlist/Netlist.h"

namespace ringsmith {

/// Where gates go. A constant operand takes none.
class GateBuilder {
public:
  using Bit = Netlist::Literal;
  struct TwoBits {
    Bit carry;
    Bit sum;
  };

  virtual ~GateBuilder() = default;

  virtual Bit both(Bit a, Bit b) = 0;
  virtual Bit differ(Bit a, Bit b) = 0;
  /// For two bits that are never both set.
  virtual Bit either(Bit a, Bit b) { return differ(a, b); }
  /// A full adder.
  virtual TwoBits addThree(Bit x, Bit y, Bit z);
  /// In products.
  [[nodiscard]] virtual uint32_t depthOf(Bit bit) const = 0;
};

/// Shares no gate, and some may serve no output.
class NetlistGates final : public GateBuilder {
public:
  explicit NetlistGates(uint32_t inputs) : depths(inputs + 1) { netlist.inputs = inputs; }

  Bit both(Bit a, Bit b) override;
  Bit differ(Bit a, Bit b) override;
  [[nodiscard]] uint32_t depthOf(Bit bit) const override { return depths[bit / 2]; }

  /// The gates on which `outputs` depend, in their order. `kept` gets the position of each.
  [[nodiscard]] Netlist finish(std::span<const Bit> outputs,
                               std::vector<uint32_t> *kept = nullptr) const;
  [[nodiscard]] size_t size() const { return netlist.gates.size(); }

private:
  Bit gate(Netlist::Kind kind, Bit a, Bit b);

  Netlist netlist;
  std::vector<uint32_t> depths;
};

} // namespace ringsmith
