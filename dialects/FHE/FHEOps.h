#pragma once

#include "dialects/FHE/FHETypes.h"
#include "runtime/common/params/GateParameters.h"
#include "runtime/common/params/Parameters.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#define GET_OP_CLASSES
#include "dialects/FHE/FHEOps.h.inc"

namespace ringsmith::fhe {

inline constexpr llvm::StringLiteral kParametersAttrName = "fhe.parameters";
/// Instead of that, for a scheme with a ciphertext for each bit.
inline constexpr llvm::StringLiteral kGatesAttrName = "fhe.gates";
/// The slots that a row of numbers takes; 1 if the module lacks it.
inline constexpr llvm::StringLiteral kLanesAttrName = "fhe.lanes";
inline constexpr llvm::StringLiteral kClearName = "clear";

inline uint32_t getLanes(mlir::ModuleOp module) {
  const auto lanes = module->getAttrOfType<mlir::IntegerAttr>(kLanesAttrName);
  return lanes ? lanes.getValue().getLimitedValue(UINT32_MAX) : 1;
}

inline bool isLwe(mlir::Value value) { return llvm::isa<LweType>(value.getType()); }

/// Null unless the value is a ring's ciphertext or plaintext.
inline CiphertextType typeOf(mlir::Value value) {
  return llvm::dyn_cast<CiphertextType>(value.getType());
}

/// Null until parameters have been selected.
inline ParametersAttr getParametersAttr(mlir::ModuleOp module) {
  return module->getAttrOfType<ParametersAttr>(kParametersAttrName);
}

/// Null unless a scheme of gates has been chosen. The passes for rings leave such a module alone.
inline GatesAttr getGatesAttr(mlir::ModuleOp module) {
  return module->getAttrOfType<GatesAttr>(kGatesAttrName);
}

/// With one row in a batch.
GateParameters toParameters(GatesAttr attribute);
Parameters toParameters(ParametersAttr attribute);
void setParameters(mlir::ModuleOp module, const Parameters &parameters, uint64_t batchRows);

} // namespace ringsmith::fhe
