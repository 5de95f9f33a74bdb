#pragma once

#include "mlir/IR/BuiltinOps.h"

#include <map>

namespace ringsmith {

/// Seconds on the reference card, for all the rows that a program was compiled for.
struct LaunchTimes {
  std::map<std::string, double> byStep;
  llvm::DenseMap<mlir::Location, double> byPlace; ///< Those of the launches on a ring.

  [[nodiscard]] double total() const;
};

/// Prices each launch of a module at the stage `exec`, and the sanitizing of its results. Every
/// time that Ringsmith shows comes from here.
LaunchTimes priceLaunches(mlir::ModuleOp planned);

} // namespace ringsmith
