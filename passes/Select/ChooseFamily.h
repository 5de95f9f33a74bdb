#pragma once

#include "passes/Select/PipelineOptions.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/AnalysisManager.h"

namespace ringsmith {

/// The family that the target names, or else the one that is predicted to cost less for a flat
/// circuit, its bytes included. If none can, the passes of the one returned say why.
Family chooseFamily(mlir::ModuleOp flat, mlir::AnalysisManager analyses,
                    const PipelineOptions &options);

/// Names the ring and the levelled scheme of `chooseRing`, if they are not the fastest.
void aimAtCheapestRing(mlir::ModuleOp flat, PipelineOptions &options);

/// Whether the fastest ring misses the memory limit, and a cyclotomic one comes nearer.
bool needsCyclotomicRing(mlir::ModuleOp flat, const PipelineOptions &options);

/// Under a limit on memory, names the best set of a scheme of gates that fits, or else the
/// smallest.
void aimAtSetThatFits(mlir::AnalysisManager analyses, PipelineOptions &options);

} // namespace ringsmith
