#pragma once

#include "runtime/common/netlist/Netlist.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith::circuit {

/// The gates of a module in flat form, one for each `xor` and `and`, in order. Reports an error at
/// the first thing that is not flat.
mlir::FailureOr<Netlist> toNetlist(mlir::ModuleOp module);

/// `toNetlist` as an analysis, which passes share for as long as the gates stay.
struct NetlistAnalysis : mlir::FailureOr<Netlist> {
  explicit NetlistAnalysis(mlir::Operation *module)
      : mlir::FailureOr<Netlist>(toNetlist(llvm::cast<mlir::ModuleOp>(module))) {}
};

} // namespace ringsmith::circuit
