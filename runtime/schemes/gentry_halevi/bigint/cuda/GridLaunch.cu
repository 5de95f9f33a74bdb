#include "runtime/device/cuda/Check.h"
#include "runtime/schemes/gentry_halevi/bigint/cuda/GridLaunch.h"

namespace ringsmith::bigint {

constexpr uint32_t kThreads = 128;

template <typename Body>
static __global__ void __launch_bounds__(kThreads)
    atEachPoint(const __grid_constant__ Body body, uint32_t width) {
  const uint32_t x = blockIdx.x * kThreads + threadIdx.x;
  if (x < width)
    body(x, blockIdx.y);
}

template <typename Body>
static void launch(cudaStream_t stream, const Body &body, Grid grid) {
  const dim3 blocks((grid.width + kThreads - 1) / kThreads, grid.height);
  atEachPoint<<<blocks, kThreads, 0, stream>>>(body, grid.width);
}

void launchOnGrid(cudaStream_t stream, const Kernel &kernel, Grid grid) {
  if (grid.width == 0 || grid.height == 0)
    return;
  std::visit([&](const auto &body) { launch(stream, body, grid); }, kernel);
  gpu::check(cudaGetLastError(), "start a kernel");
}

} // namespace ringsmith::bigint
