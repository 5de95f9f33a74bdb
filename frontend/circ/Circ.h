// The .circ language, which docs/language.md describes.
#pragma once

#include "frontend/Read.h"
#include "frontend/Source.h"

namespace ringsmith {

/// Reads `source` and what it imports, which is added to `sources`. Throws ReadFailure.
mlir::OwningOpRef<mlir::ModuleOp> readCirc(llvm::SourceMgr &sources, const Source &source,
                                           const ReadOptions &options);

} // namespace ringsmith
