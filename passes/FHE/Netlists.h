// What a program in the `fhe` dialect computes, as gates in the clear.
#pragma once

#include "runtime/common/netlist/Netlist.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace ringsmith::fhe {

/// Whether each input wire of the module's ports is public.
std::vector<bool> publicWires(mlir::ModuleOp module);

/// Reports an error unless @main has the wires of the ports, and each secret input `isSecret`,
/// which `secretType` puts in words.
mlir::LogicalResult checkWires(mlir::ModuleOp module, mlir::func::FuncOp main,
                               llvm::function_ref<bool(mlir::Value)> isSecret,
                               llvm::StringRef secretType);

/// From all the input wires to the outputs, of a module that has been checked.
mlir::FailureOr<Netlist> wholeNetlist(mlir::ModuleOp module);

/// From the public input wires to the operand of each `fhe.encode` or `fhe.trivial`, in order.
mlir::FailureOr<Netlist> clearNetlist(mlir::ModuleOp module);

} // namespace ringsmith::fhe
