// The values of a graph, element by element.
#pragma once

#include "frontend/Source.h"

#include "mlir/IR/Value.h"

#include <functional>

namespace ringsmith::onnx_import {

using Shape = llvm::SmallVector<int64_t>;

/// ONNX's types, as far as they round differently.
enum class ElementType : uint8_t { Half, Float, Double, Integer, Bool, Text };

inline bool isFloating(ElementType type) { return type <= ElementType::Double; }
/// As a cast to that type does.
double roundTo(ElementType type, double value);

/// An input after shifts, scalings and casts, each rounded as the model rounds it. That is a
/// monotonic function, so a comparison of its result is one of the input, which can be exact.
struct Feature {
  mlir::Value input;
  double low;
  double high;
  std::function<double(double)> ofInput;
  unsigned steps = 0;
};

struct Scalar {
  double constant = 0; ///< It counts only if there is no `value`, or for an element.
  mlir::Value value = {};
  std::shared_ptr<const Feature> feature = nullptr;
  /// For the position of the greatest of some reals: a real for each, 1 for that one and else 0.
  std::shared_ptr<const std::vector<Scalar>> winners = nullptr;
  /// Unless this is negative, `value` is a whole tensor, and the scalar is `constant` plus `scale`
  /// times its element at this position.
  int64_t position = -1;
  double scale = 1;

  [[nodiscard]] bool isElement() const { return position >= 0; }
};

inline bool isVariable(const Scalar &scalar) { return scalar.value != nullptr; }

/// A tensor that depends on the inputs holds one row of them, so its first axis has the size 1.
struct Tensor {
  Shape shape;
  ElementType type = ElementType::Float;
  std::vector<Scalar> elements = {}; ///< In C order.
  /// Text is a position in these.
  std::shared_ptr<const std::vector<std::string>> names = nullptr;
  /// If the last axis adds up to 1: values in the same order, which are cheaper to compare.
  std::shared_ptr<const Tensor> logits = nullptr;

  [[nodiscard]] int64_t rank() const { return std::ssize(shape); }
  [[nodiscard]] bool isConstant() const;
  /// One of the same type, with the elements at `positions`.
  [[nodiscard]] Tensor gather(Shape newShape, llvm::ArrayRef<int64_t> positions) const;
  /// Its elements in lists, one for each place along all other axes than `axes`, in C order.
  [[nodiscard]] std::vector<std::vector<int64_t>> lanes(llvm::ArrayRef<int64_t> axes) const;
};

/// Fails if a size is negative, or the product too large for one value.
int64_t countElements(mlir::Location loc, llvm::ArrayRef<int64_t> shape);
/// As in `[1, 3]`.
std::string spell(llvm::ArrayRef<int64_t> shape);

Shape stridesOf(llvm::ArrayRef<int64_t> shape);
/// For each index of `shape`, in C order, `first` plus its products with `strides`.
std::vector<int64_t> listPositions(llvm::ArrayRef<int64_t> shape, llvm::ArrayRef<int64_t> strides,
                                   int64_t first = 0);

/// The shape to which both stretch, by NumPy's rules. Fails if there is none.
Shape broadcastShapes(mlir::Location loc, llvm::ArrayRef<int64_t> lhs, llvm::ArrayRef<int64_t> rhs);
/// Where each element of the shape `to` is in the shape `from`, which stretches to it.
std::vector<int64_t> broadcastPositions(llvm::ArrayRef<int64_t> from, llvm::ArrayRef<int64_t> to);

} // namespace ringsmith::onnx_import
