#pragma once

#include "passes/Model/gates/GateProgram.h"
#include "runtime/common/params/GentryHalevi.h"

namespace ringsmith::gates {

/// Bounds on the sizes of ciphertexts, which runtime/common/params/GentryHalevi.h defines.
struct Sizes {
  explicit Sizes(const gentry_halevi::Set &set)
      : radius(set.radius()), source(set.freshSize()), recrypted(set.recryptSize()),
        mostToRecrypt(radius * gentry_halevi::kMostNoiseToRecrypt),
        mostToDecrypt(radius * gentry_halevi::kMostNoiseToDecrypt) {}

  /// The noise of a gate's result, given those of the wires. It stops at the radius, where all is
  /// lost.
  [[nodiscard]] double of(const Gate &gate, const std::vector<double> &wires) const {
    if (gate.kind == Gate::Kind::Recrypt)
      return recrypted;
    const double lhs = wires[gate.operands[0]];
    const double rhs = gate.kind == Gate::Kind::Not ? 1 : wires[gate.operands[1]];
    return std::min(radius, gate.kind == Gate::Kind::And ? lhs * rhs : lhs + rhs);
  }

  double radius;
  double source;
  double recrypted;
  double mostToRecrypt;
  double mostToDecrypt;
};

} // namespace ringsmith::gates
