#pragma once

#include <memory>

namespace mlir {
class Pass;
} // namespace mlir

namespace ringsmith {

#define GEN_PASS_DECL
#include "passes/Circuit/Passes.h.inc"

} // namespace ringsmith
