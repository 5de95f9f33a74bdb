// What the passes leave on a module about its results: for its check, and from it.
#pragma once

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace ringsmith::fhe {

/// Marks a module whose parameters came from a file, and so may lack room for some protection.
inline constexpr llvm::StringLiteral kStoredAttrName = "fhe.stored";
/// The limbs that results keep, if they are to be inputs of another program.
inline constexpr llvm::StringLiteral kKeptLimbsAttrName = "fhe.kept_limbs";
/// `TorusSet::lookupDeviations`, where tables were made with other than the set's own.
inline constexpr llvm::StringLiteral kLookupDeviationsAttrName = "fhe.lookup_deviations";
inline constexpr llvm::StringLiteral kCheckedAttrName = "fhe.checked";

/// 0 unless the results are handed over.
inline uint32_t getKeptLimbs(mlir::ModuleOp module) {
  const auto limbs = module->getAttrOfType<mlir::IntegerAttr>(kKeptLimbsAttrName);
  return limbs ? limbs.getValue().getLimitedValue(UINT32_MAX) : 0;
}

inline void setKeptLimbs(mlir::ModuleOp module, uint32_t limbs) {
  if (limbs != 0)
    module->setAttr(kKeptLimbsAttrName, mlir::Builder(module).getI64IntegerAttr(limbs));
}

/// The verdict of `fhe-check` or `gates-check`. Its fields are those of `Statistics`.
struct Checked {
  uint32_t securityBits;
  uint32_t promisedBits;
  double log2Failure;
  uint64_t failureRows;
  bool floods;

  /// Nothing unless the module has passed.
  static std::optional<Checked> read(mlir::ModuleOp module) {
    const auto fields = module->getAttrOfType<mlir::DictionaryAttr>(kCheckedAttrName);
    const auto integer = [&](llvm::StringRef name) {
      const auto found = fields.getAs<mlir::IntegerAttr>(name);
      return found ? found.getValue().getLimitedValue() : 0;
    };
    const auto failure = fields ? fields.getAs<mlir::FloatAttr>("log2_failure") : nullptr;
    if (!failure || integer("failure_rows") == 0)
      return std::nullopt;
    return Checked{static_cast<uint32_t>(integer("security_bits")),
                   static_cast<uint32_t>(integer("promised_bits")), failure.getValueAsDouble(),
                   integer("failure_rows"), integer("floods") != 0};
  }

  void write(mlir::ModuleOp module) const {
    mlir::Builder builder(module);
    module->setAttr(
        kCheckedAttrName,
        builder.getDictionaryAttr(
            {{"security_bits", builder.getI64IntegerAttr(securityBits)},
             {"promised_bits", builder.getI64IntegerAttr(promisedBits)},
             {"log2_failure", builder.getF64FloatAttr(log2Failure)},
             {"failure_rows", builder.getI64IntegerAttr(static_cast<int64_t>(failureRows))},
             {"floods", builder.getBoolAttr(floods)}}));
  }
};

} // namespace ringsmith::fhe
