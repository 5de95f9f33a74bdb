// The function @main of a module with `fhe.gates`, as passes read it.
#pragma once

#include "dialects/FHE/FHEOps.h"
#include "passes/Model/gates/Fold.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace ringsmith::gates {

struct Module {
  mlir::func::FuncOp main;
  GateParameters parameters;
  uint64_t batchRows;
  std::unique_ptr<GateModel> model;
  /// Its sources are the secret inputs, then each `fhe.trivial`.
  GateProgram program;
  uint32_t secretInputs;
  std::vector<mlir::Value> values; ///< For each wire.
  State state;

  /// Reports an error unless @main holds only gates that its scheme has, and gates on public wires.
  static mlir::FailureOr<Module> read(mlir::ModuleOp module);
};

/// A `Module` as an analysis, which the check, the manifest and the lowering share.
struct ModuleAnalysis : mlir::FailureOr<Module> {
  explicit ModuleAnalysis(mlir::Operation *module)
      : mlir::FailureOr<Module>(Module::read(llvm::cast<mlir::ModuleOp>(module))) {}
};

} // namespace ringsmith::gates
