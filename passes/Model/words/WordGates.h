// Arithmetic on unsigned words as gates.
#pragma once

#include "passes/Model/words/GateBuilder.h"

#include <functional>

namespace ringsmith {

enum class Carries : uint8_t {
  Prefix, ///< Depth log n, and about n log n ANDs.
  Ripple, ///< Depth n, and one AND for each bit.
  /// As `Prefix`, but columns are summed seven bits at a time, which TFHE does in one bootstrap.
  Counters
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

  WordGates(GateBuilder &gates, Carries carries) : gates(gates), style(carries) {}

  Bits add(const Bits &a, const Bits &b);
  Bits subtract(const Bits &a, const Bits &b);
  /// The sum of all the bits that `bitsAt` gives for each position.
  Bits addColumns(size_t width, const std::function<Bits(size_t position)> &bitsAt);
  Bits multiply(const Bits &a, const Bits &b);
  /// By 0, the quotient is all ones and the remainder is `a`.
  Division divide(const Bits &a, const Bits &b);
  /// In two's complement, with the quotient rounded towards 0.
  Division divideSigned(const Bits &a, const Bits &b);
  Bit less(const Bits &a, const Bits &b);
  Bit equal(const Bits &a, const Bits &b);

private:
  Bit both(Bit a, Bit b) { return gates.both(a, b); }
  Bit differ(Bit a, Bit b) { return gates.differ(a, b); }
  /// The carry out of each position, and whether every position up to it passes a carry on.
  std::pair<Bits, Bits> prefixes(const Bits &a, const Bits &b);
  Bits negateIf(Bit condition, const Bits &a);
  /// Takes the bits of one weight to fewer, of that weight and the next two.
  void countColumn(Bits column, bool isLast, std::span<Bits, 3> counts);
  Bits addByCounters(std::vector<Bits> columns);
  Bits carriesOf(const Bits &a, const Bits &b);

  GateBuilder &gates;
  Carries style;
};

} // namespace ringsmith
