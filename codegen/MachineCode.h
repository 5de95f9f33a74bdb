// From a module at the stage `llvm` to PTX and an object file. Failures throw Error.
#pragma once

#include "runtime/manifest/Manifest.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith {

/// Takes the GPU modules out of `module`, and returns the PTX of each.
std::vector<std::string> extractPtx(mlir::ModuleOp module);

/// The rest of the module, with the manifest, the PTX and a `main` that calls the runtime.
std::string emitObject(mlir::ModuleOp module, const Manifest &manifest,
                       const std::vector<std::string> &ptx);

} // namespace ringsmith
