#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace ringsmith::numbers {

/// From 1 at `index` 0 down to -1 at `steps`, crowding at the ends as a polynomial's extremes do.
inline double chebyshevPoint(size_t index, size_t steps) {
  // As a sine it is exactly symmetric.
  const auto count = static_cast<double>(steps);
  return std::sin(std::numbers::pi * (count - 2 * static_cast<double>(index)) / (2 * count));
}

/// The steps that `Extremes` needs to follow a polynomial.
inline size_t countSteps(size_t degree) { return std::max<size_t>(16 * degree, 2048); }

/// Bounds a smooth curve, given its values at each `chebyshevPoint` in turn. A peak between two
/// of them passes the nearer by an eighth of the second difference; this allows twice that.
class Extremes {
public:
  void add(double value) {
    include(value, 0);
    if (++count >= 3)
      include(last, std::abs(beforeLast - 2 * last + value) / 4);
    beforeLast = last;
    last = value;
  }

  [[nodiscard]] double low() const { return least; }
  [[nodiscard]] double high() const { return greatest; }
  /// Infinite if any value was not finite.
  [[nodiscard]] double magnitude() const { return std::max(greatest, -least); }

private:
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  void include(double value, double margin) {
    least = std::min(least, value - margin);
    greatest = std::isnan(value + margin) ? kInfinity : std::max(greatest, value + margin);
  }

  size_t count = 0;
  double last = 0;
  double beforeLast = 0;
  double least = kInfinity;
  double greatest = -kInfinity;
};

} // namespace ringsmith::numbers
