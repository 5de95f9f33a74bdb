#pragma once

#include <functional>
#include <vector>

namespace ringsmith::numbers {

/// A polynomial on [-1, 1] in the Chebyshev basis: `coefficients[k]` goes with T_k.
struct Fit {
  std::vector<double> coefficients;
  double error = 0; ///< The greatest, measured on a dense grid with both ends.
};

/// The polynomial of at most `degree` that is nearest to `function`, to within a percent or the
/// rounding of doubles. Coefficients that symmetry makes 0 are exactly 0.
Fit fitMinimax(const std::function<double(double)> &function, size_t degree);

} // namespace ringsmith::numbers
