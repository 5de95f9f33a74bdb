#include "runtime/common/params/TorusTimes.h"

#include <algorithm>
#include <array>

namespace ringsmith {
namespace {

using tfhe::LaunchShape;

constexpr uint32_t kReferenceMultiprocessors = 132;

// `wave_microseconds` of `bootstrap-bench` on an H100. The toy set's are scaled by its operations.
constexpr std::array<LaunchShape, 2> kFourBitShapes{{{1, 2560}, {2, 4440}}};
constexpr std::array<LaunchShape, 2> kBooleanShapes{{{1, 3110}, {2, 5000}}};
constexpr std::array<LaunchShape, 3> kBenchmarkShapes{{{1, 2680}, {2, 3250}, {4, 5450}}};
constexpr std::array<LaunchShape, 2> kToyShapes{{{1, 40}, {2, 45}}};
// On an H200, which has the same multiprocessors.
constexpr std::array<LaunchShape, 1> kMultiBitShapes{{{1, 1170, 700}}};
constexpr std::array<LaunchShape, 1> kToyMultiBitShapes{{{1, 45}}};

} // namespace

double LaunchShape::microseconds(uint64_t bootstraps, uint32_t multiprocessors) const {
  const uint64_t wave = uint64_t{together} * multiprocessors;
  const uint64_t waves = (bootstraps + wave - 1) / wave;
  return leastMicroseconds * static_cast<double>(waves) + (waveMicroseconds - leastMicroseconds) *
                                                              static_cast<double>(bootstraps) /
                                                              static_cast<double>(wave);
}

std::span<const LaunchShape> tfhe::launchShapes(const TfheParameters &set) {
  if (set.isMultiBit)
    return set.degree == 2048 ? kMultiBitShapes : kToyMultiBitShapes;
  switch (set.degree) {
  case 2048:
    return kFourBitShapes;
  case 1024:
    return kBooleanShapes;
  case 512:
    return kBenchmarkShapes;
  default:
    return kToyShapes;
  }
}

const LaunchShape &tfhe::fastestShape(std::span<const LaunchShape> shapes, uint64_t bootstraps,
                                      uint32_t multiprocessors) {
  return *std::ranges::min_element(shapes, {}, [&](const LaunchShape &shape) {
    return shape.microseconds(bootstraps, multiprocessors);
  });
}

double TfheParameters::launchMicroseconds(uint64_t bootstraps) const {
  return tfhe::fastestShape(tfhe::launchShapes(*this), bootstraps, kReferenceMultiprocessors)
      .microseconds(bootstraps, kReferenceMultiprocessors);
}

uint32_t TfheParameters::waveBootstraps() const { return kReferenceMultiprocessors; }

} // namespace ringsmith
