#pragma once

#include "dialects/FHE/ModuleAttrs.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#define GET_OP_CLASSES
#include "dialects/FHE/FHEOps.h.inc"

namespace ringsmith::fhe {

inline constexpr llvm::StringLiteral kClearName = "clear";

inline bool isLwe(mlir::Value value) { return llvm::isa<LweType>(value.getType()); }

/// Null unless the value is a ring's ciphertext or plaintext.
inline CiphertextType typeOf(mlir::Value value) {
  return llvm::dyn_cast<CiphertextType>(value.getType());
}

} // namespace ringsmith::fhe
