// Arithmetic on unsigned words as gates.
#pragma once

#include "runtime/common/netlist/Netlist.h"

namespace ringsmith {

enum class Carries : uint8_t {
  Prefix, ///< Depth log n, and about n log n ANDs.
  Ripple  ///< Depth n, and one AND for each bit.
};

/// Operands of one call have the same number of bits, lowest first. Sums and products wrap.
class WordGates {
public:
  using Bit = Netlist::Literal;
  using Bits = std::vector<Bit>;
  struct Division {
    Bits quotient;
    Bits remainder;
  };

  WordGates(uint32_t inputs, Carries carries) : style(carries), depths(inputs + 1) {
    netlist.inputs = inputs;
  }

  Bits add(const Bits &a, const Bits &b);
  Bits subtract(const Bits &a, const Bits &b);
  Bits multiply(const Bits &a, const Bits &b);
  /// By 0, the quotient is all ones and the remainder is `a`.
  Division divide(const Bits &a, const Bits &b);
  /// In two's complement, with the quotient rounded towards 0.
  Division divideSigned(const Bits &a, const Bits &b);
  Bit less(const Bits &a, const Bits &b);
  Bit equal(const Bits &a, const Bits &b);

  /// Some gates may serve no output.
  [[nodiscard]] const Netlist &gates() const { return netlist; }

private:
  Bit gate(Netlist::Kind kind, Bit a, Bit b);
  Bit both(Bit a, Bit b);
  Bit differ(Bit a, Bit b);
  /// The carry out of each position, and whether every position up to it passes a carry on.
  std::pair<Bits, Bits> prefixes(const Bits &a, const Bits &b);
  Bits negateIf(Bit condition, const Bits &a);
  Bits carriesOf(const Bits &a, const Bits &b);

  Carries style;
  Netlist netlist;
  std::vector<uint32_t> depths; ///< In ANDs, of each node.
};

} // namespace ringsmith
