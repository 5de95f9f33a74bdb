#pragma once

#include "dialects/Circuit/CircuitOps.h"
#include "passes/Circuit/ScaledFormula.h"

namespace ringsmith {

/// Bit vectors in a circuit of numbers. Each bit is a node that is 0 or 1. Arithmetic is on the
/// vector's integer, so that `circuit-hold` may choose its form.
class Vectors {
public:
  using Bits = std::vector<numbers::NodeId>;

  explicit Vectors(ScaledFormula &built) : built(built) {}

  numbers::NodeId constant(const Integer &value);
  /// The lowest bits of an integer. If it `fits`, it has no others.
  Bits bitsOf(numbers::NodeId integer, int64_t width, bool fits);
  numbers::NodeId integerOf(llvm::ArrayRef<numbers::NodeId> bits, bool isSigned);

  numbers::NodeId invert(numbers::NodeId bit);
  /// `gate` is a `circuit.xor`, `and` or `or`.
  numbers::NodeId applyGate(mlir::Operation *gate, numbers::NodeId a, numbers::NodeId b);
  Bits applyWord(circuit::WordOp op, const Bits &lhs, const Bits &rhs);

private:
  numbers::NodeId apply(Formula::Function function, Bits operands);
  numbers::NodeId subtract(numbers::NodeId a, numbers::NodeId b);
  numbers::NodeId compare(circuit::WordKind kind, numbers::NodeId a, numbers::NodeId b);
  numbers::NodeId divide(circuit::WordKind kind, numbers::NodeId a, numbers::NodeId b);

  ScaledFormula &built;
  llvm::DenseMap<numbers::NodeId, int64_t> widths; ///< Of the integers that are known to fit.
};

} // namespace ringsmith
