#pragma once

#include "passes/Select/PipelineOptions.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/AnalysisManager.h"

namespace ringsmith {

/// The family that the target names, or else the one that is predicted to evaluate a flat circuit
/// sooner. If none can, the passes of the one returned say why.
Family chooseFamily(mlir::ModuleOp flat, mlir::AnalysisManager analyses,
                    const PipelineOptions &options);

/// Whether the fastest ring misses the memory limit, and a cyclotomic one comes nearer.
bool needsCyclotomicRing(mlir::ModuleOp flat, const PipelineOptions &options);

} // namespace ringsmith
