#include "passes/Model/numbers/Fitter.h"

#include "passes/Model/numbers/Lattice.h"
#include "runtime/common/netlist/Evaluate.h"

#include <cmath>

namespace ringsmith::numbers {

const Fit &Fitter::find(const FitTarget &target, double error, size_t mostDegree) {
  size_t tooLow = 0;
  size_t degree = 0;
  const Fit *best = &fit(target, 0);
  while (best->error > error && degree < mostDegree) {
    tooLow = degree;
    degree = std::max<size_t>(2 * degree, 1);
    if (const Fit &next = fit(target, degree); next.error < best->error)
      best = &next;
  }
  while (best->error <= error && tooLow + 1 < degree) {
    const size_t middle = (tooLow + degree) / 2;
    const Fit &next = fit(target, middle);
    (next.error <= error ? degree : tooLow) = middle;
    best = next.error <= error ? &next : best;
  }
  return *best;
}

const Fit &Fitter::fit(const FitTarget &target, size_t degree) {
  const auto [entry, isNew] = fits.try_emplace({target, degree});
  Fit &found = entry->second;
  if (!isNew)
    return found;
  const auto [function, low, high, sharpness] = target;
  const auto onUnitRange = [&](double t) {
    // From the nearer end, so that both ends are exact and a symmetric range stays symmetric.
    const double step = (1 - std::abs(t)) * (high - low) / 2;
    const double x = t < 0 ? low + step : high - step;
    if (function != Formula::Function::Step)
      return applyFunction(function, x);
    return sharpness == 0 ? latticeStep(x) : std::erfc(-sharpness * x) / 2;
  };
  found = fitMinimax(onUnitRange, degree);
  if (function == Formula::Function::Abs && low < 0 && high > 0) { // A grid may miss the kink.
    const double angle = std::acos((low + high) / (low - high));
    double atKink = 0;
    for (size_t k = 0; k < found.coefficients.size(); ++k)
      atKink += found.coefficients[k] * std::cos(static_cast<double>(k) * angle);
    found.error = std::max(found.error, std::abs(atKink));
  }
  return found;
}

} // namespace ringsmith::numbers
