#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace mlir {
class Pass;
} // namespace mlir

namespace ringsmith {

#define GEN_PASS_DECL
#include "passes/FHE/Passes.h.inc"

/// A dictionary on the module: `depth` and `multiplications` of the circuit as written.
inline constexpr const char *kSourceAttrName = "fhe.source";

} // namespace ringsmith
