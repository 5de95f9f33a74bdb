#pragma once

#include "dialects/Circuit/CircuitOps.h"
#include "passes/Model/words/WordGates.h"

namespace ringsmith {

/// The gates of each `circuit.word`. Equal operations share theirs.
class WordExpansions {
public:
  explicit WordExpansions(Carries carries) : carries(carries) {}

  /// Its inputs are the bits of the left operand, then those of the right. Every gate serves an
  /// output, and a constant operand takes none.
  const Netlist &of(circuit::WordOp op);

  /// No fewer than the gates and inversions of `op`.
  static int64_t mostGates(circuit::WordOp op);

private:
  Carries carries;
  /// By the attributes, the type and any constant operands.
  llvm::DenseMap<std::tuple<mlir::Attribute, mlir::Type, mlir::Attribute, mlir::Attribute>, Netlist>
      known;
};

} // namespace ringsmith
