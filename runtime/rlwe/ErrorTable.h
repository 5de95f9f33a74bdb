#pragma once

#include "runtime/device/Word.h"

#include <array>
#include <vector>

namespace ringsmith {

/// The constants of `SampleGaussian`. A constant-time scan of one table for a deviation near 1000
/// would take 9,000 steps; x0 + k x1 + k^2 x2 + k^3 x3, of narrow Gaussians, takes a few hundred.
struct ErrorTable {
  std::array<Word, 4> weights;
  std::vector<int64_t> thresholds;

  /// Whether one term is all.
  [[nodiscard]] bool isNarrow() const { return weights[1] == 0; }
};

ErrorTable makeErrorTable(double deviation);

} // namespace ringsmith
