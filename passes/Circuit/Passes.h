#pragma once

#include <memory>

namespace mlir {
class OpPassManager;
class Pass;
} // namespace mlir

namespace ringsmith {

#define GEN_PASS_DECL
#include "passes/Circuit/Passes.h.inc"

/// Registers each pass, and the pipeline `circuit-flatten`.
void registerCircuitPasses();

/// Takes a module to the flat form as written: no gate is shared, and a flat module is untouched.
void buildFlattenPipeline(mlir::OpPassManager &manager);

/// Folds constants, shares equal gates and removes dead ones. Keeps the order of the rest.
void buildSimplifyPipeline(mlir::OpPassManager &manager);

} // namespace ringsmith
