#include "runtime/rlwe/ErrorTable.h"

#include <cmath>

namespace ringsmith {
namespace {

/// Above the smoothing parameter of the integers for 2^-64, which as a deviation is 1.51.
constexpr double kSmoothing = 1.6;
/// Keeps the variance above the target despite the cut tail and the rounding of the table.
constexpr double kMargin = 1.001;

double weightNorm(double k) { return std::sqrt((1 + k * k) * (1 + k * k * k * k)); }

/// A sum of Gaussians on Z and on kZ is Gaussian if the first smooths the second's lattice
/// (Peikert, "An Efficient and Parallel Gaussian Sampler for Lattices", theorem 3.1).
bool sumsToGaussian(double deviation, double k) {
  return deviation / weightNorm(k) >= kSmoothing * std::hypot(1.0, k);
}

std::vector<int64_t> makeThresholds(long double deviation) {
  // tails[k] is the weight of |x| > k, summed from the far end so that small terms count.
  std::vector<long double> tails(static_cast<size_t>(12 * deviation));
  for (size_t k = tails.size() - 1; k > 0; --k)
    tails[k - 1] = tails[k] + 2 * std::exp(-0.5L * k * k / (deviation * deviation));
  std::vector<int64_t> thresholds;
  for (const long double tail : tails)
    if (const int64_t above = std::llround(std::ldexp(tail / (1 + tails[0]), 63)); above != 0)
      thresholds.push_back(INT64_MAX - above);
  return thresholds;
}

} // namespace

ErrorTable makeErrorTable(double deviation) {
  if (!sumsToGaussian(deviation, 1))
    return {{1, 0, 0, 0}, makeThresholds(kMargin * deviation)};
  Word k = 1;
  while (sumsToGaussian(deviation, k + 1))
    ++k;
  return {{1, k, k * k, k * k * k}, makeThresholds(kMargin * deviation / weightNorm(k))};
}

} // namespace ringsmith
