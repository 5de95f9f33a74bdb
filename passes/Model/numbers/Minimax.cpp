// Remez's exchange, from the truncated Chebyshev series, with barycentric interpolation.
#include "passes/Model/numbers/Minimax.h"

#include "passes/Model/numbers/Extremes.h"

#include <deque>

namespace ringsmith::numbers {
namespace {

using Function = std::function<double(double)>;

constexpr unsigned kMaxExchanges = 12;
constexpr double kCloseEnough = 1.01;
constexpr double kRounding = std::numeric_limits<double>::epsilon();

/// The first coefficients of the polynomial through `function` at `nodes` Chebyshev nodes.
std::vector<double> project(const Function &function, size_t degree, size_t nodes) {
  std::vector<double> cosines(4 * nodes);
  for (size_t angle = 0; angle < cosines.size(); ++angle)
    cosines[angle] = chebyshevPoint(std::min(angle, 4 * nodes - angle), 2 * nodes);
  std::vector<long double> sums(degree + 1);
  for (size_t angle = 1; angle < 2 * nodes; angle += 2) {
    const long double value = function(cosines[angle]);
    for (size_t k = 0; k <= degree; ++k)
      sums[k] += value * cosines[k * angle % cosines.size()];
  }
  std::vector<double> coefficients;
  for (size_t k = 0; k <= degree; ++k)
    coefficients.push_back(static_cast<double>(sums[k] * (k == 0 ? 1 : 2) / nodes));
  return coefficients;
}

class Exchange {
public:
  Exchange(const Function &function, size_t degree) : degree(degree) {
    const size_t steps = countSteps(degree);
    for (size_t index = 0; index <= steps; ++index) {
      points.push_back(chebyshevPoint(index, steps));
      values.push_back(function(points.back()));
      noise = std::max(noise, 4 * kRounding * std::abs(values.back()));
    }
    series = project(function, degree, 4 * (degree + 2));
  }

  Fit run() {
    Fit best = measure(series);
    for (unsigned round = 0; round < kMaxExchanges; ++round) {
      const std::deque<size_t> reference = findAlternation();
      if (reference.size() < degree + 2)
        break;
      const auto [coefficients, level] = solve(reference);
      Fit fit = measure(coefficients);
      if (fit.error < best.error)
        best = std::move(fit);
      // No polynomial of this degree beats the level.
      if (best.error <= kCloseEnough * level + 2 * noise)
        break;
    }
    return best;
  }

private:
  /// Drops what the series does not have, and leaves the error at each point in `errors`.
  Fit measure(std::vector<double> coefficients) {
    for (size_t k = 0; k <= degree; ++k)
      if (std::abs(series[k]) <= noise)
        coefficients[k] = 0;
    // Clenshaw's recurrence, on all points at once.
    std::vector<double> next(points.size());
    std::vector<double> afterNext(points.size());
    for (size_t k = degree; k > 0; --k) {
      for (size_t index = 0; index < points.size(); ++index)
        afterNext[index] = coefficients[k] + 2 * points[index] * next[index] - afterNext[index];
      std::swap(next, afterNext);
    }
    Extremes extremes;
    errors.clear();
    for (size_t index = 0; index < points.size(); ++index) {
      errors.push_back(coefficients[0] + points[index] * next[index] - afterNext[index] -
                       values[index]);
      extremes.add(errors.back());
    }
    return {std::move(coefficients), extremes.magnitude() + noise};
  }

  /// The worst point of each run of errors with one sign, up to `degree` + 2 of them.
  [[nodiscard]] std::deque<size_t> findAlternation() const {
    const auto size = [&](size_t index) { return std::abs(errors[index]); };
    std::deque<size_t> peaks{0};
    for (size_t index = 1; index < errors.size(); ++index)
      if ((errors[index] < 0) != (errors[peaks.back()] < 0))
        peaks.push_back(index);
      else if (size(index) > size(peaks.back()))
        peaks.back() = index;
    while (peaks.size() > degree + 2)
      peaks.erase(size(peaks.front()) < size(peaks.back()) ? peaks.begin() : peaks.end() - 1);
    return peaks;
  }

  /// The polynomial whose errors at `reference` alternate and have one size, and that size.
  [[nodiscard]] std::pair<std::vector<double>, double>
  solve(const std::deque<size_t> &reference) const {
    std::vector<long double> weights;
    long double weightedValues = 0;
    long double weightedSigns = 0;
    for (const size_t index : reference) {
      long double product = 1;
      for (const size_t other : reference)
        product *= other == index ? 1 : 2 * (points[index] - points[other]);
      weights.push_back(1 / product);
      weightedValues += values[index] / product;
      weightedSigns += 1 / std::abs(product);
    }
    const long double level = weightedValues / weightedSigns;
    const auto interpolate = [&](double point) {
      long double numerator = 0;
      long double denominator = 0;
      for (size_t position = 0; position < reference.size(); ++position) {
        const size_t index = reference[position];
        const long double target = values[index] - (weights[position] < 0 ? -level : level);
        if (point == points[index])
          return static_cast<double>(target);
        const long double weight = weights[position] / (point - points[index]);
        numerator += weight * target;
        denominator += weight;
      }
      return static_cast<double>(numerator / denominator);
    };
    return {project(interpolate, degree, degree + 1), static_cast<double>(std::abs(level))};
  }

  size_t degree;
  std::vector<double> points;
  std::vector<double> values;
  double noise = 0; ///< What rounding alone does to the values.
  std::vector<double> series;
  std::vector<double> errors;
};

} // namespace

Fit fitMinimax(const Function &function, size_t degree) { return Exchange(function, degree).run(); }

} // namespace ringsmith::numbers
