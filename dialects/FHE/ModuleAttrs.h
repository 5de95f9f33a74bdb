// The attributes that the `fhe` dialect puts on a module. Its verifier knows the type of each.
#pragma once

#include "dialects/FHE/FHETypes.h"
#include "runtime/common/params/GateParameters.h"
#include "runtime/common/params/Parameters.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith::fhe {

inline constexpr llvm::StringLiteral kParametersAttrName = "fhe.parameters";
/// Takes the place of the parameters, for a scheme with a ciphertext for each bit.
inline constexpr llvm::StringLiteral kGatesAttrName = "fhe.gates";
/// The slots that a row of numbers takes; 1 if the module lacks it.
inline constexpr llvm::StringLiteral kLanesAttrName = "fhe.lanes";
/// Marks a module whose parameters came from a file, and so may lack room for some protection.
inline constexpr llvm::StringLiteral kStoredAttrName = "fhe.stored";
/// Marks stored parameters of format 1, whose totals have no room for the batches of joined files.
inline constexpr llvm::StringLiteral kUnjoinedAttrName = "fhe.unjoined";
/// The limbs that results keep, if they are to be inputs of another program.
inline constexpr llvm::StringLiteral kKeptLimbsAttrName = "fhe.kept_limbs";
/// `TfheParameters::lookupDeviations`, where LUTs were made with other than the set's own.
inline constexpr llvm::StringLiteral kLookupDeviationsAttrName = "fhe.lookup_deviations";
/// What `circuit-optimize` sought. It spares a second search, so a compilation that resumes gives
/// the same program.
inline constexpr llvm::StringLiteral kRewrittenAttrName = "fhe.rewritten_for";

// What `--parameters-from`, `--spare-depth` and `--resident` ask of the selection: see `Reuse`.
inline constexpr llvm::StringLiteral kGivenAttrName = "fhe.given";
inline constexpr llvm::StringLiteral kInputLimbsAttrName = "fhe.input_limbs";
inline constexpr llvm::StringLiteral kInputScalesAttrName = "fhe.input_scales";
inline constexpr llvm::StringLiteral kInputNoiseAttrName = "fhe.input_noise";
inline constexpr llvm::StringLiteral kSpareDepthAttrName = "fhe.spare_depth";
inline constexpr llvm::StringLiteral kResidentAttrName = "fhe.resident";
inline constexpr llvm::StringLiteral kBatchRowsAttrName = "fhe.batch_rows";

// Findings. The pass that makes one replaces whatever a file has there.
inline constexpr llvm::StringLiteral kSourceAttrName = "fhe.source";
inline constexpr llvm::StringLiteral kCheckedAttrName = "fhe.checked";
inline constexpr llvm::StringLiteral kPredictedCostAttrName = "fhe.predicted_cost";

inline uint32_t getCount(mlir::ModuleOp module, llvm::StringRef name, uint32_t otherwise = 0) {
  const auto count = module->getAttrOfType<mlir::IntegerAttr>(name);
  return count ? count.getValue().getLimitedValue(UINT32_MAX) : otherwise;
}
void setCount(mlir::ModuleOp module, llvm::StringRef name, int64_t count);

inline uint32_t getLanes(mlir::ModuleOp module) { return getCount(module, kLanesAttrName, 1); }

/// 0 unless the results are handed over.
inline uint32_t getKeptLimbs(mlir::ModuleOp module) { return getCount(module, kKeptLimbsAttrName); }
inline void setKeptLimbs(mlir::ModuleOp module, uint32_t limbs) {
  if (limbs != 0)
    setCount(module, kKeptLimbsAttrName, limbs);
}

/// Null until parameters have been selected.
inline ParametersAttr getParametersAttr(mlir::ModuleOp module) {
  return module->getAttrOfType<ParametersAttr>(kParametersAttrName);
}

/// Null unless the circuit has been mapped onto gates.
inline GatesAttr getGatesAttr(mlir::ModuleOp module) {
  return module->getAttrOfType<GatesAttr>(kGatesAttrName);
}

/// Null unless the module has passed its check.
inline CheckedAttr getCheckedAttr(mlir::ModuleOp module) {
  return module->getAttrOfType<CheckedAttr>(kCheckedAttrName);
}
/// `promisedBits` is the lesser of `reachedBits` and `askedBits`.
void setChecked(mlir::ModuleOp module, uint32_t reachedBits, uint32_t askedBits, double log2Failure,
                uint64_t failureRows, bool floods);

/// With one row in a batch.
GateParameters toParameters(GatesAttr attribute);
Parameters toParameters(ParametersAttr attribute);
void setParameters(mlir::ModuleOp module, const Parameters &parameters, uint64_t batchRows);

} // namespace ringsmith::fhe
