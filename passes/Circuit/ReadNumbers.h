#pragma once

#include "passes/Model/numbers/Traced.h"
#include "runtime/common/netlist/Netlist.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith {

/// A circuit of numbers as it was written, less its arrays, vectors and decimal points.
struct WrittenFormula {
  /// A range that the circuit declares for a node.
  struct Claim {
    numbers::NodeId node;
    NumberType type;
    numbers::Origin origin;
    Notation notation = {};
  };

  numbers::TracedFormula formula; ///< Only the inputs and residues have valid ranges.
  std::vector<Claim> claims;
  /// The ports as numbers, which bit vectors have become. Each decimal has its places.
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<mlir::Location> locations; ///< By origin.
  bool hasLooseElements = false;         ///< Whether `joinTensors` is still to come.
};

/// Reads @main, in which no call or loop may remain, and checks it against the ports.
mlir::FailureOr<WrittenFormula> readNumbers(mlir::ModuleOp module);

} // namespace ringsmith
