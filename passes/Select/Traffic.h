// What the bytes of inputs and outputs count for, beside the time of an evaluation.
#pragma once

#include <cmath>
#include <cstdint>

namespace ringsmith {

/// `--link` and `--minimize size`.
struct Traffic {
  static constexpr double kDefaultRate = 100e9;

  double bitsPerSecond = kDefaultRate;
  bool isMinimized = false;

  [[nodiscard]] double seconds(double bytes) const { return 8 * bytes / bitsPerSecond; }
  /// In microseconds. A minimized byte outweighs any evaluation, whose time then only breaks ties.
  [[nodiscard]] double byteCost() const { return isMinimized ? 1e9 : 1e6 * seconds(1); }
  /// Whether bytes are dearer than by default. Only then are they worth the slower searches.
  [[nodiscard]] bool isScarce() const { return isMinimized || bitsPerSecond < kDefaultRate; }
};

/// One way to evaluate all the rows. The time is infinite if there is none.
struct Price {
  double microseconds = INFINITY;
  double bytes = 0; ///< Of the inputs under the public key, and of the outputs.

  [[nodiscard]] double total(double byteCost) const { return microseconds + byteCost * bytes; }
};

} // namespace ringsmith
