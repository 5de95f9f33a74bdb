#pragma once

#include "runtime/device/Word.h"

#include <cstddef>
#include <cuda_runtime_api.h>

namespace ringsmith::gpu {

/// Counters that are 0 when a launch starts. They are cleared all at once, when they run out.
struct Counters {
  static constexpr size_t kWords = size_t{1} << 16;

  Word *words;
  size_t used = kWords;
};

/// Where kernels are launched.
struct Queue {
  cudaStream_t stream;
  Counters *counters;
  uint32_t multiprocessors;
};

/// Fails unless this build has code for the current card.
cudaError_t probeKernelImage();

} // namespace ringsmith::gpu
