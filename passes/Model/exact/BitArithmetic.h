#pragma once

#include "passes/Model/exact/Arithmetic.h"

#include <array>
#include <unordered_map>

namespace ringsmith::exact {

struct TracedNetlist {
  Netlist netlist;
  std::vector<numbers::Origin> origins; ///< One for each gate.
};

/// Modulo 2, where a sum is XOR and a product AND.
class BitArithmetic final : public Arithmetic {
public:
  BitArithmetic(uint32_t inputs, size_t mostSize) : Arithmetic(mostSize), gates(inputs) {}

  [[nodiscard]] bool isModuloTwo() const override { return true; }
  [[nodiscard]] uint32_t depthOf(Value bit) const override { return gates.depthOf(bit); }
  Value both(Value a, Value b) override;
  Value differ(Value a, Value b) override;
  Value sum(std::span<const Term> terms, const Number &constant) override;
  Value product(Value a, Value b) override { return both(a, b); }

  [[nodiscard]] TracedNetlist finish(std::span<const Value> outputs) const;

private:
  Value share(Netlist::Kind kind, Value a, Value b);

  NetlistGates gates;
  std::vector<numbers::Origin> origins;
  std::array<std::unordered_map<uint64_t, Value>, 2> known; ///< By kind, then by operands.
};

} // namespace ringsmith::exact
