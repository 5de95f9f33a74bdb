#pragma once

#include "frontend/Read.h"
#include "frontend/Source.h"

namespace ringsmith {

/// Throws ReadFailure for a bad model, and Error for bad options or sample rows.
mlir::OwningOpRef<mlir::ModuleOp> readOnnx(llvm::SourceMgr &sources, const Source &source,
                                           const ReadOptions &options);

} // namespace ringsmith
