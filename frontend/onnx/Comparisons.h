// Comparisons that are exact, and the choice of a label, which among computed reals is not.
#pragma once

#include "frontend/onnx/Scalars.h"

namespace ringsmith::onnx_import {

/// `result`, marked as the feature that `step` makes of `operand`, if that is one. `step` must be
/// monotonic.
Scalar deriveFeature(Scalar result, const Scalar &operand, std::function<double(double)> step);

/// Compares features with constants as the model would, with its rounding. Equal tests are shared.
class Comparisons {
public:
  enum class Relation : uint8_t { Less, AtMost, Greater, AtLeast, Equal, Unequal };

  explicit Comparisons(Scalars &scalars) : scalars(scalars) {}

  /// An exact 1 or 0. Fails unless `operand` is a constant or a feature.
  Scalar compare(const Scalar &operand, Relation relation, double bound);
  /// For an exact 1 or 0.
  Scalar invert(const Scalar &truth);
  Scalar both(const Scalar &lhs, const Scalar &rhs);
  /// Whether the thresholds are too many to hide as public inputs, each with its own gates.
  [[nodiscard]] bool areMany() const { return isBelow.size() > kMostHidden; }

private:
  static constexpr size_t kMostHidden = 64;

  Scalar test(const Scalar &operand, const std::function<bool(double)> &holds);

  Scalars &scalars;
  llvm::DenseMap<std::pair<mlir::Value, int64_t>, mlir::Value> isBelow;
};

/// The position of the greatest, as a real. It is unspecified unless that one leads by `gap`. In
/// the clear, the first of equals wins, or else the last.
Scalar findWinner(Scalars &scalars, llvm::ArrayRef<Scalar> scores, double gap,
                  bool lastWins = false);

/// The entry of a constant list at a position that is a constant, exact, or a winner.
Scalar lookUp(Scalars &scalars, llvm::ArrayRef<Scalar> list, const Scalar &position);

} // namespace ringsmith::onnx_import
