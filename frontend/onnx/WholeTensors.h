// A large layer gives one value, a whole tensor, of which its `Scalar`s are only elements. Shapes,
// shifts and scalings work on those as on any others. The next layer or function joins them again.
#pragma once

#include "frontend/onnx/Scalars.h"
#include "runtime/common/netlist/LinearMap.h"

#include <map>

namespace ringsmith::onnx_import {

class WholeTensors {
public:
  explicit WholeTensors(Scalars &scalars) : scalars(scalars) {}

  static bool hasElements(llvm::ArrayRef<Scalar> list);
  /// Whether a layer of constant weights, with so many products, is to give a whole tensor.
  [[nodiscard]] bool suit(llvm::ArrayRef<Scalar> input, int64_t products) const;

  std::vector<Scalar> apply(const LinearMap &map, llvm::ArrayRef<Scalar> input);
  /// For each run of `taps` positions, the sum of the input there times `weight`.
  std::vector<Scalar> addUp(llvm::ArrayRef<Scalar> input, std::vector<int32_t> positions,
                            uint32_t taps, double weight);
  /// Calls `combine` once, on whole tensors and constants. One of the lists must have elements.
  std::vector<Scalar> mapAll(llvm::ArrayRef<llvm::ArrayRef<Scalar>> operands,
                             llvm::function_ref<Scalar(llvm::ArrayRef<Scalar>)> combine);

  /// Exact comparisons need single numbers, so a model with any has no whole tensors.
  bool areAllowed = true;

private:
  using Key = std::vector<std::tuple<const void *, int64_t, double, double>>;

  mlir::Value emit(const LinearMap &map, mlir::ValueRange inputs);
  mlir::Value join(llvm::ArrayRef<Scalar> list);
  mlir::Value select(llvm::ArrayRef<Scalar> list);
  mlir::Value scaleAndShift(mlir::Value tensor, llvm::ArrayRef<Scalar> list);
  std::vector<Scalar> split(const Scalar &whole, size_t width);

  Scalars &scalars;
  llvm::DenseMap<mlir::Value, size_t> widths;
  std::map<Key, mlir::Value> joined;
};

} // namespace ringsmith::onnx_import
