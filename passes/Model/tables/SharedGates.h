#pragma once

#include "runtime/common/netlist/Netlist.h"

#include <map>
#include <tuple>
#include <utility>

namespace ringsmith {

/// Builds a netlist in which no gate occurs twice, and no XOR has a constant operand.
class SharedGates {
public:
  using Literal = Netlist::Literal;

  explicit SharedGates(uint32_t inputs) { netlist.inputs = inputs; }

  Literal add(Literal lhs, Literal rhs) {
    if (lhs < 2 || rhs < 2)
      return lhs ^ rhs;
    return getGate(Netlist::Kind::Xor, lhs & ~1U, rhs & ~1U) ^ ((lhs ^ rhs) & 1U);
  }
  Literal multiply(Literal lhs, Literal rhs) { return getGate(Netlist::Kind::And, lhs, rhs); }

  Netlist finish(std::vector<Literal> outputs) {
    netlist.outputs = std::move(outputs);
    return std::move(netlist);
  }

private:
  Literal getGate(Netlist::Kind kind, Literal lhs, Literal rhs) {
    const auto [gate, isNew] = gates.try_emplace({kind, std::min(lhs, rhs), std::max(lhs, rhs)});
    if (isNew)
      gate->second = netlist.addGate(kind, lhs, rhs);
    return gate->second;
  }

  Netlist netlist;
  std::map<std::tuple<Netlist::Kind, Literal, Literal>, Literal> gates;
};

} // namespace ringsmith
