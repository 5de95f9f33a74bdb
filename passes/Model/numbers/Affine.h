#pragma once

#include "passes/Model/numbers/Traced.h"

#include <map>
#include <optional>

namespace ringsmith::numbers {

/// Bounds a sum of sums of reals as one affine form in what they sum. Intervals forget that the
/// terms of `W2 @ (W1 @ x)` share x, and with each such layer grow too wide by the root of its
/// size.
class AffineBounds {
public:
  explicit AffineBounds(const Formula &formula) : formula(formula) {}

  /// Nothing unless at least two operands are such forms. Requires the ranges of earlier nodes.
  std::optional<Interval> bound(NodeId id);

private:
  struct Form {
    std::vector<std::pair<NodeId, double>> terms;
    double constant = 0;
    double size = 0; ///< Bounds all that was added up, and so the error of rounding.
  };

  const Formula &formula;
  std::map<NodeId, Form> forms;
  size_t work = 0;
};

} // namespace ringsmith::numbers
