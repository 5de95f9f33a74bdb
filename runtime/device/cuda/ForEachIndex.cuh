// Runs an `OverGrid`, with a thread for each point.
#pragma once

#include "runtime/device/cuda/Check.h"

namespace ringsmith::gpu {

inline constexpr uint32_t kGridThreads = 256;

template <typename Op>
static __global__ void __launch_bounds__(kGridThreads) forEachIndex(const __grid_constant__ Op op) {
  const size_t index = size_t{blockIdx.x} * kGridThreads + threadIdx.x;
  if (index < op.size())
    op(index);
}

template <typename Op>
void launchGrid(cudaStream_t stream, const Op &op) {
  if (op.size() != 0)
    forEachIndex<<<(op.size() + kGridThreads - 1) / kGridThreads, kGridThreads, 0, stream>>>(op);
  check(cudaGetLastError(), "start a kernel");
}

} // namespace ringsmith::gpu
