#include "runtime/common/netlist/LinearMap.h"

#include <algorithm>
#include <cmath>

namespace ringsmith {

LinearMap LinearMap::scaling(std::vector<double> weights, std::vector<double> bias) {
  const auto width = static_cast<uint32_t>(weights.size());
  return {width, 1, width, width, 1, {0}, std::move(weights), std::move(bias)};
}

LinearMap LinearMap::timesMatrix(std::span<const double> matrix, size_t inner, size_t rows) {
  const size_t columns = matrix.size() / inner;
  LinearMap map;
  map.channels = rows * inner;
  map.filters = rows * columns;
  map.groups = rows;
  map.weights.clear();
  for (size_t filter = 0; filter < map.filters; ++filter)
    for (size_t term = 0; term < inner; ++term)
      map.weights.push_back(matrix[term * columns + filter % columns]);
  map.bias.resize(map.filters);
  return map;
}

std::optional<LinearMap> LinearMap::scaled(std::span<const double> scales,
                                           std::span<const double> shifts) const {
  LinearMap map = *this;
  for (size_t output = 0; output < outputs(); ++output) {
    if (scales[output] != scales[output - output % windows()])
      return std::nullopt;
    map.bias[output] = bias[output] * scales[output] + shifts[output];
  }
  for (size_t at = 0; at < weights.size(); ++at)
    map.weights[at] *= scales[at / fanIn() * windows()];
  return map;
}

bool LinearMap::isValid() const {
  const auto isFinite = [](double value) { return std::isfinite(value); };
  return std::min({channels, area, filters, groups, taps}) > 0 && channels % groups == 0 &&
         filters % groups == 0 && inputs() <= INT32_MAX && windows() > 0 &&
         positions.size() % taps == 0 && weights.size() % filters == 0 &&
         weights.size() / filters == fanIn() && bias.size() == filters * windows() &&
         std::ranges::all_of(positions,
                             [&](int32_t at) { return at >= kPadding && at < int64_t{area}; }) &&
         std::ranges::all_of(weights, isFinite) && std::ranges::all_of(bias, isFinite);
}

double LinearMap::gain() const {
  double most = 0;
  for (size_t filter = 0; filter < filters; ++filter) {
    double sum = 0;
    for (const double weight : weightsOf(filter))
      sum += std::abs(weight);
    most = std::max(most, sum);
  }
  return most * (1 + 0x1p-52 * static_cast<double>(fanIn()));
}

/// The windows of a channel are first written out by tap, so that the inner loop is contiguous.
static void convolve(const LinearMap &map, std::span<const double> input,
                     std::span<double> output) {
  const size_t windows = map.windows();
  const size_t channels = map.channels / map.groups;
  const size_t filters = map.filters / map.groups;
  std::vector<double> byTap(map.positions.size());
  for (size_t channel = 0; channel < map.channels; ++channel) {
    for (size_t window = 0; window < windows; ++window)
      for (size_t tap = 0; tap < map.taps; ++tap)
        if (const int32_t at = map.positions[window * map.taps + tap]; at != LinearMap::kPadding)
          byTap[tap * windows + window] = input[channel * map.area + at];
    const size_t first = channel / channels * filters;
    for (size_t filter = first; filter < first + filters; ++filter) {
      double *sums = &output[filter * windows];
      const double *weights = &map.weightsOf(filter)[channel % channels * map.taps];
      size_t tap = 0;
      for (; tap + 3 <= map.taps; tap += 3) {
        const double a = weights[tap];
        const double b = weights[tap + 1];
        const double c = weights[tap + 2];
        const double *x = &byTap[tap * windows];
        for (size_t window = 0; window < windows; ++window)
          sums[window] += a * x[window] + b * x[windows + window] + c * x[2 * windows + window];
      }
      for (; tap < map.taps; ++tap) {
        const double weight = weights[tap];
        for (size_t window = 0; window < windows; ++window)
          sums[window] += weight * byTap[tap * windows + window];
      }
    }
  }
}

void LinearMap::apply(std::span<const double> input, std::span<double> output) const {
  std::ranges::copy(bias, output.begin());
  if (area != 1 || positions != std::vector{0})
    return convolve(*this, input, output);
  for (size_t filter = 0; filter < filters; ++filter) {
    double sum = 0;
    for (const double *x = &input[firstChannel(filter)]; const double weight : weightsOf(filter))
      sum += weight * *x++;
    output[filter] += sum;
  }
}

} // namespace ringsmith
