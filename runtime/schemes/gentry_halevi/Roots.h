#pragma once

#include <complex>
#include <cstdint>
#include <numbers>
#include <vector>

namespace ringsmith::gentry_halevi {

/// The complex roots of X^n + 1, one of each conjugate pair.
class Roots {
public:
  explicit Roots(uint32_t dimension) : circle(2 * dimension) {
    for (uint32_t step = 0; step < circle.size(); ++step)
      circle[step] = std::polar(1.0, std::numbers::pi * step / dimension);
  }

  [[nodiscard]] uint32_t count() const { return circle.size() / 4; }
  [[nodiscard]] std::complex<double> power(uint32_t root, uint32_t exponent) const {
    return circle[(2 * root + 1) * exponent & (circle.size() - 1)];
  }

private:
  std::vector<std::complex<double>> circle;
};

} // namespace ringsmith::gentry_halevi
