#pragma once

#include "runtime/common/support/Error.h"

#include <cuda_runtime_api.h>

namespace ringsmith::gpu {

/// Throws Error if a CUDA call failed. `action` completes "the GPU could not ...".
inline void check(cudaError_t result, const char *action) {
  if (result != cudaSuccess) {
    cudaGetLastError(); // Or the next launch would report it again.
    throw Error(Status::Resource,
                std::string("the GPU could not ") + action + ": " + cudaGetErrorString(result));
  }
}

} // namespace ringsmith::gpu
