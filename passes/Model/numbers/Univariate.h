#pragma once

#include "passes/Model/numbers/Traced.h"

#include <map>

namespace ringsmith::numbers {

/// Finds the reals that are polynomials in one other node, their *variable*, and bounds them by
/// sampling. Intervals forget that the terms of `x - x * x` move together, and on a long polynomial
/// they are too wide by orders of magnitude.
class UnivariateBounds {
public:
  explicit UnivariateBounds(const Formula &formula);

  /// Bounds the polynomials in `variable`, whose own range must be final.
  void sample(NodeId variable);
  /// Null unless `node` has been bounded.
  [[nodiscard]] const Interval *find(NodeId node) const;

private:
  const Formula &formula;
  std::map<NodeId, std::vector<NodeId>> polynomials; ///< By their variable.
  std::map<NodeId, Interval> bounds;
};

} // namespace ringsmith::numbers
