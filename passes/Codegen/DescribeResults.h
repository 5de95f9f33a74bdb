#pragma once

#include "runtime/common/manifest/Manifest.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/AnalysisManager.h"

namespace ringsmith {

/// Fills in what a checked schedule's results show and how they are sanitized, for a manifest that
/// has its parameters. Returns what they go without, in words, as stored parameters may.
mlir::FailureOr<std::vector<std::string>>
describeResults(mlir::ModuleOp module, mlir::AnalysisManager analyses, Manifest &manifest);

} // namespace ringsmith
