// Exact numbers as attributes: an i64, an f64, or a string such as "1/3", whichever holds the
// value.
#pragma once

#include "runtime/common/netlist/Number.h"

#include "mlir/IR/BuiltinAttributes.h"

#include <optional>

namespace ringsmith {

mlir::Attribute toAttribute(mlir::MLIRContext *context, const Number &number);
std::optional<Number> readNumber(mlir::Attribute attribute);

/// For attributes that a verifier has passed.
inline Number toNumber(mlir::Attribute attribute) { return readNumber(attribute).value_or(0); }
mlir::ArrayAttr toAttribute(mlir::MLIRContext *context, llvm::ArrayRef<Number> numbers);
std::vector<Number> toNumbers(mlir::ArrayAttr list);

/// The lanes of a layer's diagonal. Its few weights are its own, and many diagonals share a
/// pattern.
struct WeightLanes {
  llvm::ArrayRef<double> weights;
  llvm::ArrayRef<int32_t> pattern; ///< For each lane, its position in `weights`.
  /// The greatest weight of the layer. Diagonals that are added up are best given one scale.
  double greatest;
};

mlir::Attribute toAttribute(mlir::MLIRContext *context, const WeightLanes &lanes);
std::optional<WeightLanes> readWeightLanes(mlir::Attribute attribute);
/// Whether it is a list of numbers or valid `WeightLanes`, with a power of two of lanes.
bool areLanes(mlir::Attribute attribute);

} // namespace ringsmith
