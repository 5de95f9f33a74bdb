#pragma once

#include "passes/FHE/Program.h"
#include "tools/ringsmith/explain/Explanation.h"

namespace ringsmith {

/// The name of the node of a model that an operation comes from, or nothing.
std::string findNodeName(mlir::Location location);

/// The nodes of a scheduled model of reals, in order and still without their times.
std::vector<Explanation::Layer> findLayers(mlir::ModuleOp module, const fhe::Program &program);

} // namespace ringsmith
