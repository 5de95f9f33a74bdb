#pragma once

#include "runtime/common/support/SecretVector.h"
#include "runtime/schemes/tfhe/cpu/Kernels.h"

namespace ringsmith::tfhe {

/// Aligned for any pair of vectors, and wiped after use.
class Doubles {
public:
  explicit Doubles(size_t count) : lines((count + kLine - 1) / kLine) {}

  [[nodiscard]] double *data() { return reinterpret_cast<double *>(lines.data()); }
  [[nodiscard]] const double *data() const {
    return reinterpret_cast<const double *>(lines.data());
  }

private:
  static constexpr size_t kLine = 16;
  struct alignas(kLine * sizeof(double)) Line {
    std::array<double, kLine> values;
  };
  SecretVector<Line> lines;
};

/// The host's transform of one degree, from 256 on.
class Fourier {
public:
  explicit Fourier(uint32_t degree, const CpuKernels &kernels = *supportedCpuKernels().back());

  [[nodiscard]] const CpuKernels &kernels() const { return *chosen; }
  [[nodiscard]] FourierTables tables() const { return {degree, topRoots.data(), laneRoots.data()}; }

  /// Between the kernels' layout of a spectrum and the order of the leaves.
  void toLeaves(const double *spectrum, Point *leaves) const;
  void fromLeaves(const Point *leaves, double *spectrum) const;

private:
  uint32_t degree;
  const CpuKernels *chosen;
  std::vector<Point> topRoots;
  Doubles laneRoots;
};

} // namespace ringsmith::tfhe
