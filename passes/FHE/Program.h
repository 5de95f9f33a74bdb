// The function @main of a module in the `fhe` dialect, as passes read and rewrite it.
#pragma once

#include "dialects/Circuit/Ports.h"
#include "dialects/FHE/FHEOps.h"
#include "passes/Model/levelled/Dataflow.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace ringsmith::fhe {

/// Reports an error unless the module has a function @main of one block.
mlir::FailureOr<mlir::func::FuncOp> findMain(mlir::ModuleOp module);

/// Makes `outputs` the results of `function`, and its type agree with them and with its arguments.
void setOutputs(mlir::func::FuncOp function, mlir::ValueRange outputs);

/// Removes the operations on which no result of `function` depends.
void eraseDeadOps(mlir::func::FuncOp function);

/// The last of the fields of a ciphertext's type that passes have decided.
enum class Decided { Nothing, Degrees, Forms, Limbs };

struct Program {
  mlir::func::FuncOp main;
  Dataflow graph;
  circuit::PortKind ports;
  std::vector<mlir::Value> values; ///< For each node.

  /// Reports an error unless @main holds only `fhe` operations and gates on public wires, and is
  /// at the point in the pipeline that `expected` names.
  static mlir::FailureOr<Program> read(mlir::ModuleOp module, Decided expected);

  [[nodiscard]] CiphertextType type(NodeId node) const { return typeOf(values[node]); }
  [[nodiscard]] mlir::Location location(NodeId node) const { return values[node].getLoc(); }
  /// Null unless the node's operand is one.
  [[nodiscard]] LookupOp lookupOf(NodeId repack) const;
  /// A builder that inserts before the node's operation, or at the start for an input.
  [[nodiscard]] mlir::OpBuilder builderAt(NodeId node) const;
  /// A new sum or rotation like `node`, of other operands.
  mlir::Value clone(mlir::OpBuilder &builder, NodeId node, mlir::ValueRange operands,
                    Form form) const;
  /// Ends a rewrite that built new operations beside the old ones, and for each of the
  /// graph's outputs a value.
  void finish(mlir::ValueRange outputs) const;
};

/// The program of a whole schedule as an analysis, which its check, its manifest and its lowering
/// share.
struct ScheduleAnalysis : mlir::FailureOr<Program> {
  explicit ScheduleAnalysis(mlir::Operation *module)
      : mlir::FailureOr<Program>(
            Program::read(llvm::cast<mlir::ModuleOp>(module), Decided::Limbs)) {}
};

} // namespace ringsmith::fhe
