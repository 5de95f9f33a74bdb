#pragma once

#include "passes/Model/Target.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith {

/// The end of a message for a flat circuit of reals that was refused before its functions were
/// approximated or scheduled. It names looser precisions if they do compile, and are narrower than
/// their outputs' ranges.
std::string advisePrecisions(mlir::ModuleOp flat, const Target &target);

} // namespace ringsmith
