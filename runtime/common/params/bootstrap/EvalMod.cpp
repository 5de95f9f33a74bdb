#include "runtime/common/params/bootstrap/EvalMod.h"

#include <bit>
#include <cmath>
#include <map>
#include <numbers>

namespace ringsmith::bootstrap {
namespace {

constexpr Scale kTurn = 2 * std::numbers::pi_v<Scale>;
constexpr uint32_t kBabySteps = 4;

/// cos(angle u) as a series in the T_k(2 u^2 - 1), down to terms of `least`: the Jacobi-Anger
/// expansion.
std::vector<Scale> cosineSeries(Scale angle, Scale least) {
  std::vector<Scale> series{std::cyl_bessel_j(0.0L, angle)};
  for (int k = 1;; ++k) {
    const Scale size = 2 * std::cyl_bessel_j(Scale{2} * k, angle);
    if (2 * k > angle && size < least)
      return series;
    series.push_back(k % 2 == 0 ? size : -size);
  }
}

/// Returns the quotient by T_m, and leaves the remainder: T_(m+j) = 2 T_m T_j - T_(m-j).
std::vector<Scale> divide(std::vector<Scale> &series, size_t m) {
  std::vector<Scale> quotient{series[m]};
  for (size_t j = 1; m + j < series.size(); ++j) {
    quotient.push_back(2 * series[m + j]);
    series[m - j] -= series[m + j];
  }
  series.resize(m);
  return quotient;
}

class Builder {
public:
  Builder(EvalMod &program, std::span<const Scale> divisors)
      : program(program), divisors(divisors) {}

  void build(const std::vector<Scale> &series, uint32_t doublings) {
    const uint32_t last = kEvalModLevels - doublings;
    program.scales = {scaleBeforeSquares(0, levelOf(std::bit_floor(series.size() - 1)))};
    // 2 u^2 - 1 for u = (t - 1/4) / range, since a sine is a cosine that comes a quarter later.
    const Scale shift = 1 / (4 * kEvalModRange);
    basis[1] = addDoubled({1, {{0, 0}}, 2, {{0, -4 * shift}}, 2 * shift * shift - 1});
    uint32_t value = addSeries(series, last, scaleBeforeSquares(last, kEvalModLevels));
    for (uint32_t level = last + 1; level <= kEvalModLevels; ++level)
      value = addDoubled({level, {{value, value}}, 2, {}, -1});
  }

private:
  static uint32_t levelOf(size_t k) { return 1 + std::bit_width(k - 1); }

  /// The scale after `level` from which squares arrive at the natural scale of level `last`.
  [[nodiscard]] Scale scaleBeforeSquares(uint32_t level, uint32_t last) const {
    Scale scale = 2 * divisors[last - 1];
    for (; last > level; --last)
      scale = std::sqrt(2 * divisors[last - 1] * scale);
    return scale;
  }

  uint32_t add(EvalMod::Step step, Scale scale) {
    program.steps.push_back(std::move(step));
    program.scales.push_back(scale);
    return program.steps.size();
  }

  uint32_t addDoubled(const EvalMod::Step &step) {
    const auto [lhs, rhs] = step.products.front();
    return add(step, program.scales[lhs] * program.scales[rhs] / 2 / divisors[step.level - 1]);
  }

  uint32_t getBasis(size_t k) {
    if (const auto known = basis.find(k); known != basis.end())
      return known->second;
    const size_t m = std::bit_floor(k - 1);
    EvalMod::Step step{levelOf(k), {{getBasis(m), getBasis(k - m)}}, 2};
    if (k == 2 * m)
      step.constant = -1;
    else
      step.terms = {{getBasis(2 * m - k), -1}};
    return basis[k] = addDoubled(step);
  }

  /// Baby steps and giant steps. Each quotient gets the scale that its product needs.
  uint32_t addSeries(std::vector<Scale> series, uint32_t level, Scale scale) {
    EvalMod::Step step{level};
    while (series.size() > kBabySteps || levelOf(series.size() - 1) >= level) {
      const size_t m = std::bit_floor(series.size() - 1);
      const uint32_t giant = getBasis(m);
      if (const std::vector<Scale> quotient = divide(series, m); quotient.size() == 1)
        step.terms.push_back({giant, quotient.front()});
      else
        step.products.push_back(
            {addSeries(quotient, level - 1, scale * divisors[level - 1] / program.scales[giant]),
             giant});
    }
    step.constant = series.front();
    for (size_t k = 1; k < series.size(); ++k)
      step.terms.push_back({getBasis(k), series[k]});
    return add(std::move(step), scale);
  }

  EvalMod &program;
  std::span<const Scale> divisors;
  std::map<size_t, uint32_t> basis;
};

} // namespace

Scale messageRatio(uint32_t precisionBits) {
  return kTurn * std::sqrt(std::exp2(Scale(precisionBits)) / 6);
}

EvalMod::EvalMod(uint32_t precisionBits, std::span<const Scale> divisors) {
  // The nearest line to x - a x^3 has the slope 1 - 3a/4, and misses it by a/4.
  const Scale precision = std::exp2(-Scale(precisionBits));
  gain = kTurn / messageRatio(precisionBits) * (1 - 3 * precision / 4);
  // More doublings take fewer products, but leave the series fewer levels, and magnify its error.
  for (uint32_t doublings = 3;; --doublings) {
    const Scale parts = 1U << doublings;
    const Scale magnified = parts / std::sin(kTurn / 4 / parts);
    const std::vector<Scale> series =
        cosineSeries(kTurn * kEvalModRange / parts, gain * precision / magnified / 12);
    if (series.size() <= size_t{1} << (kEvalModLevels - 1 - doublings)) {
      Builder(*this, divisors).build(series, doublings);
      return;
    }
  }
}

std::vector<Scale> EvalMod::evaluate(Scale t) const {
  std::vector<Scale> values{t / kEvalModRange};
  for (const Step &step : steps) {
    Scale sum = step.constant;
    for (const auto [lhs, rhs] : step.products)
      sum += step.productCoefficient * values[lhs] * values[rhs];
    for (const auto [value, coefficient] : step.terms)
      sum += coefficient * values[value];
    values.push_back(sum);
  }
  return values;
}

std::vector<Scale> EvalMod::differentiate(Scale t) const {
  const std::vector<Scale> values = evaluate(t);
  std::vector<Scale> slopes(values.size());
  slopes.back() = 1;
  for (size_t index = steps.size(); index > 0; --index) {
    const Step &step = steps[index - 1];
    for (const auto [lhs, rhs] : step.products) {
      slopes[lhs] += slopes[index] * step.productCoefficient * values[rhs];
      slopes[rhs] += slopes[index] * step.productCoefficient * values[lhs];
    }
    for (const auto [value, coefficient] : step.terms)
      slopes[value] += slopes[index] * coefficient;
  }
  return slopes;
}

} // namespace ringsmith::bootstrap
