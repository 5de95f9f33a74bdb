#pragma once

#include "dialects/Exec/ExecTypes.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#define GET_OP_CLASSES
#include "dialects/Exec/ExecOps.h.inc"

namespace ringsmith::exec {

inline constexpr llvm::StringLiteral kMemoryAttrName = "exec.memory";
/// Marks a module whose GPU transforms compute their twiddles from small tables.
inline constexpr llvm::StringLiteral kCompactAttrName = "exec.compact_twiddles";
/// Marks an operation that each batch repeats, whatever its operands depend on.
inline constexpr llvm::StringLiteral kRepeatedAttrName = "exec.repeated";
/// Marks a part of a long sum. It is stored, and never computed again by the kernels that use it.
inline constexpr llvm::StringLiteral kPartAttrName = "exec.part";

/// Null until the program is planned.
inline MemoryAttr getMemoryAttr(mlir::ModuleOp module) {
  return module->getAttrOfType<MemoryAttr>(kMemoryAttrName);
}

/// Kernel k is the k-th function with this attribute, whose value is the units in one of its limbs.
/// It maps (prime, 1 / prime modulo 2^32, whether the word is the first, inputs..., weights...) to
/// outputs. Weights are times 2^32, and the second attribute counts them, if there are any.
inline constexpr llvm::StringLiteral kKernelAttrName = "exec.kernel";
inline constexpr llvm::StringLiteral kKernelWeightsAttrName = "exec.weights";
inline constexpr unsigned kKernelContextArguments = 3;

inline PolyType typeOf(mlir::Value value) { return llvm::cast<PolyType>(value.getType()); }

inline bool isPointwise(mlir::Operation *op) {
  return llvm::isa<AddOp, AddOneOp, MulOp, ScaleOp, ConstantOp>(op);
}

} // namespace ringsmith::exec
