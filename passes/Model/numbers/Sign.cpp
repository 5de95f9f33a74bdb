#include "passes/Model/numbers/Sign.h"

#include "passes/Model/numbers/Extremes.h"

#include <cmath>
#include <utility>

namespace ringsmith::numbers {
namespace {

constexpr size_t kStageDegree = 15;
constexpr size_t kLastDegree = 31;
constexpr size_t kMostStages = 9;
/// A stage is designed for no narrower gap, where its dips would be lost between sampled points.
constexpr double kLeastGap = 0x1p-10;
constexpr size_t kGridSteps = 2048;

double evaluate(std::span<const double> coefficients, double x) {
  double next = 0;
  double afterNext = 0;
  for (size_t k = coefficients.size(); k-- > 1;)
    afterNext = std::exchange(next, coefficients[k] + 2 * x * next - afterNext);
  return coefficients[0] + x * next - afterNext;
}

/// The odd polynomial whose errors from 1 at `points` alternate, by Gauss-Jordan elimination.
std::vector<double> equioscillate(std::span<const double> points) {
  const size_t count = points.size();
  std::vector<std::vector<long double>> rows;
  for (const double point : points) {
    std::vector<long double> row;
    row.reserve(count + 1);
    for (size_t k = 0; k + 1 < count; ++k)
      row.push_back(std::cos(static_cast<long double>(2 * k + 1) *
                             std::acos(static_cast<long double>(point))));
    row.insert(row.end(), {rows.size() % 2 == 0 ? 1.0L : -1.0L, 1});
    rows.push_back(std::move(row));
  }
  for (size_t pivot = 0; pivot < count; ++pivot) {
    std::swap(rows[pivot],
              *std::ranges::max_element(std::span(rows).subspan(pivot), {},
                                        [&](const auto &row) { return std::abs(row[pivot]); }));
    for (size_t other = 0; other < count; ++other)
      for (size_t column = count + 1; other != pivot && column-- > pivot;)
        rows[other][column] -= rows[other][pivot] / rows[pivot][pivot] * rows[pivot][column];
  }
  std::vector<double> coefficients(2 * count - 2);
  for (size_t k = 0; k + 1 < count; ++k)
    coefficients[2 * k + 1] = static_cast<double>(rows[k][count] / rows[k][k]);
  return coefficients;
}

} // namespace

const SignComposer::OddFit &SignComposer::fit(double gap, size_t degree) {
  constexpr unsigned kExchanges = 6;
  const auto [entry, isNew] = fits.try_emplace({gap, degree}, OddFit{{}, {-HUGE_VAL, HUGE_VAL}});
  OddFit &best = entry->second;
  const auto pointAt = [&](size_t index, size_t steps) {
    return std::sqrt(std::lerp(gap * gap, 1, (1 - chebyshevPoint(index, steps)) / 2));
  };
  std::vector<double> reference;
  for (size_t index = 0; index <= (degree + 1) / 2; ++index)
    reference.push_back(pointAt(index, (degree + 1) / 2));
  for (unsigned round = 0; isNew && round < kExchanges && reference.size() == (degree + 3) / 2;
       ++round) {
    const std::vector<double> coefficients = equioscillate(reference);
    reference.clear();
    Extremes extremes;
    double peak = 0;
    for (size_t index = 0; index <= kGridSteps; ++index) {
      const double point = pointAt(index, kGridSteps);
      const double error = evaluate(coefficients, point) - 1;
      extremes.add(error);
      if (index == 0 || (error < 0) != (peak < 0))
        reference.push_back(point);
      else if (std::abs(error) <= std::abs(peak))
        continue;
      reference.back() = point;
      peak = error;
    }
    if (extremes.high() - extremes.low() < best.values.width())
      best = {coefficients, {1 + extremes.low(), 1 + extremes.high()}};
  }
  return best;
}

std::optional<CompositeSign> SignComposer::forSign(double gap, double error) {
  constexpr double kWidestGap = 0.9;
  constexpr double kGapsInOctave = 16;
  CompositeSign sign{{}, gap, 0};
  while (sign.stages.size() < kMostStages && gap > 0) {
    const double designed =
        std::exp2(std::floor(kGapsInOctave * std::log2(std::clamp(gap, kLeastGap, kWidestGap))) /
                  kGapsInOctave);
    for (size_t degree = 3; degree <= kLastDegree && gap >= designed; degree = 2 * degree + 1) {
      const OddFit &last = fit(designed, degree);
      sign.error = std::max(1 - last.values.low, last.values.high - 1);
      if (sign.error <= error) {
        sign.stages.push_back({last.coefficients});
        return sign;
      }
    }
    // A stage rises from 0 to its first peak, which lies beyond the gap that it is designed for.
    const OddFit &next = fit(designed, kStageDegree);
    const double least =
        std::min(next.values.low, evaluate(next.coefficients, gap)) / next.values.high;
    CompositeSign::Stage stage{next.coefficients, std::min(least / 32, 0x1p-8)};
    for (double &coefficient : stage.coefficients)
      coefficient *= (1 - stage.tolerance) / next.values.high;
    gap = least * (1 - stage.tolerance) - stage.tolerance;
    sign.stages.push_back(std::move(stage));
  }
  return std::nullopt;
}

std::optional<CompositeSign> SignComposer::forAbs(double error) {
  // Well inside the gap the sign is already nearly right, so the gap may be wider than the error.
  for (const double ratio : {16, 11, 8, 6, 4, 2, 1})
    if (std::optional<CompositeSign> sign = forSign(ratio * error, error);
        sign && sign->errorOfAbs() <= error)
      return sign;
  return std::nullopt;
}

double CompositeSign::errorOfAbs() const {
  constexpr unsigned kSteps = 64;
  double worst = error;
  for (unsigned step = 0; step < kSteps; ++step) {
    // Within the gap every stage rises, unless it has already cleared the next one's gap.
    double least = gap * step / kSteps;
    double edge = gap;
    for (const Stage &stage : stages) {
      edge = evaluate(stage.coefficients, edge) - stage.tolerance;
      least = std::min(evaluate(stage.coefficients, least) - stage.tolerance, edge);
    }
    worst = std::max(worst, gap * (step + 1) / kSteps * (1 - std::min(least, 1 - error)));
  }
  return worst;
}

NodeId CompositeSign::add(RealBuilder &builder, NodeId variable) const {
  // With more, products are weighted before their rescale, and their level takes a third limb. That
  // costs a bootstrapped program more than the two products that it saves.
  constexpr size_t kMostBabySteps = 4;
  for (const Stage &stage : stages) {
    variable = builder.polynomial(variable, stage.coefficients, kMostBabySteps);
    if (stage.tolerance != 0)
      variable = builder.settle(variable, {-1, 1}, stage.tolerance);
  }
  return builder.assume(variable, {-1 - error, 1 + error});
}

} // namespace ringsmith::numbers
