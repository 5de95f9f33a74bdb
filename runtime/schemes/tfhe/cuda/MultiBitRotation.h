// The multi-bit blind rotation of a GPU: a block has one team of each kind. See BundleRing.h.
#pragma once

#include "runtime/schemes/tfhe/cuda/Bundlers.h"
#include "runtime/schemes/tfhe/cuda/Rotators.h"

namespace ringsmith::tfhe {

template <uint32_t Degree, uint32_t BaseBits>
struct MultiBitRotation {
  using Making = Bundlers<Degree>;
  using Using = Rotators<Degree, BaseBits>;

  struct Shared {
    Making::Shared bundlers;
    Using::Shared rotators;
  };

  static constexpr uint32_t kTogether = 1;
  static constexpr uint32_t kThreads = Making::kThreads + Using::kThreads;

  static bool isFor(const TfheParameters &set) {
    return set.isMultiBit && set.degree == Degree && set.rank == 1 &&
           set.bootstrap == Gadget{BaseBits, 1};
  }
};

using MultiBitRotations = RotationList<MultiBitRotation<2048, 22>, MultiBitRotation<256, 22>>;

/// Calls `launch` with the job's parts: as few as have a block for each rotation, of even sizes.
template <typename Launch>
void inWaves(const RotationJob &job, uint32_t degree, uint32_t blocks, const Launch &launch) {
  const uint32_t most = blocks < kMostBundled ? blocks : kMostBundled;
  const size_t waves = (job.count + most - 1) / most;
  for (size_t wave = 0; wave < waves; ++wave) {
    const size_t first = job.count * wave / waves;
    RotationJob part = job;
    part.angles += first * (job.keyBits + 1);
    part.accumulators += first * 2 * degree;
    part.count = job.count * (wave + 1) / waves - first;
    launch(part);
  }
}

} // namespace ringsmith::tfhe
