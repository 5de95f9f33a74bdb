// How the two halves of a GPU's multi-bit blind rotation meet.
//
// A bundle does not depend on the accumulator. So every multiprocessor has a team of *bundlers*,
// which makes a slice of each bundle of all the rotations, a few steps ahead of them. The key is
// thus read once for a whole launch. Beside it, a team of *rotators* may take one accumulator
// through its external products, and fills the gaps that the other leaves.
//
// The bundles pass through a ring that is small enough to stay in the L2 cache. Two counters for
// each step order the teams, so all blocks must be resident at once.
#pragma once

#include "runtime/schemes/tfhe/Bundles.h"
#include "runtime/schemes/tfhe/cuda/Rotation.h"

namespace ringsmith::tfhe {

/// Pointers are to the device's memory.
struct BundleRing {
  Point *bundles;         ///< For each of `depth` steps, one for each rotation.
  uint32_t depth;         ///< At least 2.
  uint32_t *made;         ///< For each step, the slices that are written. It starts at 0.
  uint32_t *used;         ///< For each step, the rotations that are past it. It starts at 0.
  const double *tangents; ///< `makeTangents`.
  uint32_t blocks;        ///< No fewer than the rotations.

  /// The slot of the next step: a remainder would take a division.
  [[nodiscard]] constexpr uint32_t slotAfter(uint32_t slot) const {
    return slot + 1 == depth ? 0 : slot + 1;
  }
};

/// The order of a bundle's points, for k = 1 and one level: for each of its four polynomials, the
/// leaves as the rotators load them. The transform is that of Rotation.h.
struct BundleLayout {
  static constexpr uint32_t kPolys = 4;
  static constexpr uint32_t kSlicePoints = 8; ///< One line of the cache.
  static constexpr uint32_t kSliceKeyPoints = kPatterns * kPolys * kSlicePoints;

  uint32_t degree;

  [[nodiscard]] constexpr uint32_t points() const { return degree / 2; }
  [[nodiscard]] constexpr uint32_t slices() const { return points() / kSlicePoints; }
  [[nodiscard]] constexpr uint32_t radix() const { return rotationRadix(degree); }
  [[nodiscard]] constexpr uint32_t leaves() const { return points() / radix() / radix(); }
  /// The threads of either team.
  [[nodiscard]] constexpr uint32_t threads() const { return degree / radix(); }
  /// A warp of rotators has these rows of both polynomials to itself.
  [[nodiscard]] constexpr uint32_t warpRows() const { return radix() * 32 / threads(); }

  [[nodiscard]] constexpr uint32_t rowOf(uint32_t thread) const {
    return thread / 32 * warpRows() + thread % warpRows();
  }
  /// Its place among the threads that share its row.
  [[nodiscard]] constexpr uint32_t placeInRow(uint32_t thread) const {
    return thread % 32 / warpRows();
  }
  /// A thread multiplies the leaves of two nodes, one in each half of its row.
  [[nodiscard]] constexpr uint32_t nodeOf(uint32_t thread, uint32_t half) const {
    return rowOf(thread) * radix() + half * radix() / 2 + placeInRow(thread);
  }
  [[nodiscard]] constexpr uint32_t leafAt(uint32_t position) const {
    const uint32_t load = position / threads();
    return nodeOf(position % threads(), load / leaves()) * leaves() + load % leaves();
  }

  /// The place in a slice of the key of its first point of one polynomial of one pattern.
  static constexpr uint32_t placeInSlice(uint32_t pattern, uint32_t row, uint32_t column) {
    return ((column * kPatterns + pattern) * 2 + row) * kSlicePoints;
  }
};

} // namespace ringsmith::tfhe
