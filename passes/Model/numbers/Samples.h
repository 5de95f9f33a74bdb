// A function of one variable, as bounds on each of many small pieces of its domain.
#pragma once

#include "passes/Model/numbers/Traced.h"

namespace ringsmith::numbers {

struct Samples {
  struct Piece {
    double low;
    double high;
    bool isInGap; ///< Whether it lies in the gap of a jump, so that any value will do.
  };

  double first; ///< With `last`, the ends of the domain, which the pieces share equally.
  double last;
  std::vector<Piece> pieces;

  [[nodiscard]] double step() const { return (last - first) / static_cast<double>(pieces.size()); }
  /// The range of all pieces, those in gaps too.
  [[nodiscard]] std::pair<double, double> range() const;
  /// The least and the greatest between neighbours outside gaps.
  [[nodiscard]] std::pair<double, double> slopes() const;
};

/// The `Argument` of which alone the operand of the `Table` node is a function, or else fails.
NodeId findArgument(const TracedFormula &formula, NodeId table);

/// Samples of the node `result` less `slope` times `variable`, by interval arithmetic. `result`
/// must be a function of `variable` alone, whose range must be proven.
Samples sample(const TracedFormula &formula, NodeId variable, NodeId result, double slope);

} // namespace ringsmith::numbers
