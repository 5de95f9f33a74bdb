#include "runtime/ring/word64/GpuKernels.h"

#include "runtime/device/cuda/ForEachIndex.cuh"

namespace ringsmith::wide {
namespace {

/// The least that every supported card takes.
constexpr size_t kMaxParameterBytes = 4096;
static_assert(sizeof(TransformPass) <= kMaxParameterBytes && sizeof(GridJob) <= kMaxParameterBytes);

/// A block for each tile.
__global__ void __launch_bounds__(Tile::kThreads)
    transformTiles(const __grid_constant__ TransformPass pass) {
  __shared__ Word held[Tile::kHeldWords];
  const Tile tile = pass.tile(blockIdx.x);
  tile.load(threadIdx.x, held);
  for (uint32_t step = 0; step < tile.steps(); ++step) {
    __syncthreads();
    tile.step(step, threadIdx.x, held);
  }
  __syncthreads();
  tile.store(threadIdx.x, held);
}

} // namespace

void launch(const gpu::Queue &queue, const TransformPass &pass) {
  if (pass.tiles() != 0)
    transformTiles<<<pass.tiles(), Tile::kThreads, 0, queue.stream>>>(pass);
  gpu::check(cudaGetLastError(), "start a transform");
}

void launch(const gpu::Queue &queue, const GridJob &job) {
  std::visit([&](const auto &grid) { gpu::launchGrid(queue.stream, grid); }, job);
}

} // namespace ringsmith::wide
