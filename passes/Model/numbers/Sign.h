// The sign function as a composition of odd minimax polynomials (Lee, Lee, No and Kim, 2022). Each
// stage of degree 15 moves the values near 0 twelve times as far from it.
#pragma once

#include "passes/Model/numbers/RealBuilder.h"

#include <map>
#include <optional>

namespace ringsmith::numbers {

struct CompositeSign {
  struct Stage {
    std::vector<double> coefficients; ///< In the Chebyshev basis.
    double tolerance = 0; ///< The noise that its result may have, unless it is the last.
  };

  std::vector<Stage> stages;
  double gap = 0;
  double error = 0; ///< From `gap` to 1. Within the gap its size is still at most 1 plus this.

  /// How far x times this can be from |x|, for x from -1 to 1.
  [[nodiscard]] double errorOfAbs() const;
  NodeId add(RealBuilder &builder, NodeId variable) const;
};

/// Remembers its stages, as many functions of a circuit are often alike.
class SignComposer {
public:
  /// Nothing if doubles cannot reach that.
  std::optional<CompositeSign> forSign(double gap, double error);
  std::optional<CompositeSign> forAbs(double error);

private:
  struct OddFit {
    std::vector<double> coefficients;
    Bounds values; ///< From `gap` to 1.
  };

  const OddFit &fit(double gap, size_t degree);

  std::map<std::pair<double, size_t>, OddFit> fits;
};

} // namespace ringsmith::numbers
