// Fills a manifest from the IR, each part at the stage that still shows it.
#pragma once

#include "runtime/common/manifest/Manifest.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/AnalysisManager.h"

namespace ringsmith {

/// The parameters, the ports, the public gates and the counts of a module at the stage `fhe`.
mlir::LogicalResult describeSchedule(mlir::ModuleOp module, mlir::AnalysisManager analyses,
                                     Manifest &manifest);

/// The places, the kernels and the launches of a module at the stage `exec`.
void describeLayout(mlir::ModuleOp module, Manifest &manifest);

} // namespace ringsmith
