// The passes that take a flat circuit to launches, for each family of schemes. The pipeline and the
// predictor both run these lists.
#pragma once

#include "passes/Select/PipelineOptions.h"

namespace mlir {
class DialectRegistry;
class OpPassManager;
} // namespace mlir

namespace ringsmith {

/// The first part of a levelled schedule: all but its parameters. A trial is never run, so it
/// goes unchecked.
void addPlacement(mlir::OpPassManager &passes, const PipelineOptions &options, bool isTrial);

/// From a flat circuit to a whole schedule, not yet checked.
void addScheduling(mlir::OpPassManager &passes, Family family, const PipelineOptions &options);
/// From any whole schedule to the stage `Fhe`.
void addCheck(mlir::OpPassManager &passes, Family family, const PipelineOptions &options);
/// From there to the stage `Exec`.
void addPlanning(mlir::OpPassManager &passes, Family family, const PipelineOptions &options);

/// The dialects that those passes make.
void addLoweringDialects(mlir::DialectRegistry &registry);

} // namespace ringsmith
