#pragma once

#include "runtime/common/manifest/Manifest.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith {

/// `Manifest::inputReads`, for a planned module whose places and kernels `manifest` has.
std::vector<InputRead> findInputReads(mlir::ModuleOp planned, const Manifest &manifest);

} // namespace ringsmith
