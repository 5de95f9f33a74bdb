#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace mlir {
class Pass;
} // namespace mlir

namespace ringsmith {

#define GEN_PASS_DECL
#include "passes/Select/Passes.h.inc"

} // namespace ringsmith
