#pragma once

#include "dialects/Exec/ExecOps.h"
#include "passes/Model/scheduling/TaskGraph.h"
#include "runtime/common/params/Parameters.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace ringsmith::exec {

/// The batches and probes of @main as a task graph. A key switch reads its keys last.
/// Constants follow the keys among the graph's.
struct Tasks {
  mlir::func::FuncOp main;
  Parameters parameters;
  TaskGraph graph;
  std::vector<mlir::Operation *> ops; ///< For each task.
  llvm::DenseMap<mlir::Value, BufferId> buffers;
  bool compactTwiddles = false;
  uint32_t outputLimbs = 1; ///< The most that an output has.
  size_t outputs = 0;

  /// Reports an error unless the module is as `exec-fuse` leaves it.
  static mlir::FailureOr<Tasks> read(mlir::ModuleOp module);

  [[nodiscard]] uint64_t unitBytes() const { return parameters.unitBytes(); }
  /// The arena that a limit on device memory leaves room for; 0 is no limit.
  [[nodiscard]] uint64_t capacityWithin(uint64_t limitBytes) const;
  /// Under such a limit.
  [[nodiscard]] uint64_t deviceBytes(uint64_t arenaUnits) const;
};

} // namespace ringsmith::exec
