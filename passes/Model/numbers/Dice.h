#pragma once

#include <cmath>
#include <random>

namespace ringsmith::numbers {

/// The same on every machine, unlike the standard distributions.
class Dice {
public:
  explicit Dice(uint64_t seed) : generator(seed) {}

  /// From 0 up to 1.
  double roll() { return std::ldexp(static_cast<double>(generator() >> 11), -53); }
  size_t below(size_t count) { return generator() % count; }

private:
  std::mt19937_64 generator;
};

} // namespace ringsmith::numbers
