#pragma once

#include "passes/Model/numbers/Traced.h"
#include "runtime/common/netlist/Evaluate.h"

#include <algorithm>
#include <span>

namespace ringsmith::numbers {

/// An `Interval` in doubles.
struct Bounds {
  double low = 0;
  double high = 0;

  static Bounds of(const Interval &range) { return {toDouble(range.low), toDouble(range.high)}; }
  [[nodiscard]] double width() const { return high - low; }
  [[nodiscard]] double magnitude() const { return std::max(high, -low); }
  [[nodiscard]] Bounds widened(double margin) const { return {low - margin, high + margin}; }
  [[nodiscard]] Bounds hull(Bounds other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
  [[nodiscard]] bool contains(Bounds other) const { return low <= other.low && other.high <= high; }
  /// With its ends moved outwards, to multiples of a power of two that is at most `step`.
  [[nodiscard]] Bounds roundedOut(double step) const;
};

/// Adds nodes of reals that have one origin.
class RealBuilder {
public:
  RealBuilder(TracedFormula &formula, Origin origin) : formula(formula), origin(origin) {}

  NodeId sum(std::vector<NodeId> operands, std::span<const double> weights, double constant = 0);
  NodeId sum(std::vector<NodeId> operands, double weight = 1);
  NodeId affine(NodeId x, double slope, double offset = 0);
  NodeId product(NodeId lhs, NodeId rhs);
  NodeId assume(NodeId x, Bounds range);
  /// The result lies in `range`, though it differs from x by up to `tolerance`.
  NodeId settle(NodeId x, Bounds range, double tolerance);
  /// x, with `domain` mapped to the range from -1 to 1.
  NodeId toUnitRange(NodeId x, Bounds domain);
  /// In the Chebyshev basis, of a variable from -1 to 1.
  NodeId polynomial(NodeId variable, std::span<const double> coefficients,
                    size_t mostBabySteps = SIZE_MAX);
  NodeId total(Kind kind, NodeId x);

private:
  TracedFormula &formula;
  Origin origin;
};

} // namespace ringsmith::numbers
