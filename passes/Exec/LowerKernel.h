// Wraps a kernel's body in code for the CPU and for the GPU, to the ABI of ringsmith_runtime.h.
#pragma once

#include "runtime/common/manifest/KernelInfo.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace ringsmith::exec {

KernelInfo describeKernel(mlir::func::FuncOp kernel);

/// The bodies still hold `arith` operations, on vectors.
void buildCpuKernel(mlir::OpBuilder &builder, mlir::func::FuncOp kernel, unsigned number,
                    unsigned variant);
void buildGpuKernel(mlir::OpBuilder &builder, mlir::func::FuncOp kernel, unsigned number);

} // namespace ringsmith::exec
