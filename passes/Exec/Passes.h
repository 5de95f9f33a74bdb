#pragma once

#include <cstdint>
#include <memory>

namespace mlir {
class Pass;
} // namespace mlir

namespace ringsmith {

#define GEN_PASS_DECL
#include "passes/Exec/Passes.h.inc"

/// What `exec-to-llvm` leaves in the module. A CPU kernel's name ends in `K_VARIANT`.
inline constexpr const char *kEvaluateName = "ringsmith_evaluate";
inline constexpr const char *kTableName = "ringsmith_table";
inline constexpr const char *kCpuKernelPrefix = "ringsmith_cpu_kernel_";

} // namespace ringsmith
