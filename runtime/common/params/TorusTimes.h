// The times of TFHE on the reference card, which steer both the compiler and the GPU's launches.
#pragma once

#include "runtime/common/params/Torus.h"

namespace ringsmith::tfhe {

/// One way to spread blind rotations over a GPU.
struct LaunchShape {
  uint32_t together; ///< Rotations in a block, which share each load of the key.
  /// For one such block on every multiprocessor, key switches included.
  double waveMicroseconds;
  /// Where the blocks of a wave share their work: for a wave of one. The time rises evenly from it.
  double leastMicroseconds = waveMicroseconds;

  [[nodiscard]] double microseconds(uint64_t bootstraps, uint32_t multiprocessors) const;
};

/// The shapes that have a kernel for the set's ring.
std::span<const LaunchShape> launchShapes(const TfheParameters &set);

const LaunchShape &fastestShape(std::span<const LaunchShape> shapes, uint64_t bootstraps,
                                uint32_t multiprocessors);

} // namespace ringsmith::tfhe
