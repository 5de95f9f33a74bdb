// From a module at the stage `llvm` to PTX and an object file. Failures throw Error.
#pragma once

#include "runtime/common/manifest/Manifest.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith {

/// Takes the GPU modules out of `module`, and returns the PTX of each.
std::vector<std::string> extractPtx(mlir::ModuleOp module);

/// A program has a `main` that calls the runtime, and a library has `rs_program`.
enum class Entry : uint8_t { Program, Library };

/// The rest of the module, with the manifest and the PTX.
std::string emitObject(mlir::ModuleOp module, const Manifest &manifest,
                       const std::vector<std::string> &ptx, Entry entry);
/// Only `clientPart` of the manifest.
std::string emitClientObject(const Manifest &manifest, Entry entry);

} // namespace ringsmith
