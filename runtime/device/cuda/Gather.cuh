// Runs a `Gathering` body, with a block for each tile. A thread produces four consecutive places,
// and consumes four that lie a block apart, so both coalesce.
#pragma once

#include "runtime/device/Gather.h"
#include "runtime/device/cuda/Check.h"

namespace ringsmith::gpu {

inline constexpr uint32_t kGatherWidth = 4;
inline constexpr uint32_t kGatherThreads = kTileWords / kGatherWidth;

template <Gathering Body>
static __global__ void __launch_bounds__(kGatherThreads, kWordBits == 32 ? 3 : 1)
    gatherTiles(const __grid_constant__ Body body, uint32_t tilesInRow) {
  using Produced = std::array<WordPair, kGatherWidth>;
  __shared__ alignas(16) Produced tiles[kGathersAtOnce][kGatherThreads];
  const uint32_t row = blockIdx.x / tilesInRow;
  const uint32_t start = blockIdx.x % tilesInRow * kTileWords;
  typename Body::Sums sums[kGatherWidth] = {};
#pragma unroll 1
  for (uint32_t first = 0; first < body.gathers(); first += kGathersAtOnce) {
    const uint32_t count = min(kGathersAtOnce, body.gathers() - first);
    __syncthreads();
#pragma unroll 1
    for (uint32_t k = 0; k < count; ++k) {
      const uint32_t from = body.source(first + k, start) / kTileWords * kTileWords;
      Produced pairs;
      body.produce(row, first + k, from + kGatherWidth * threadIdx.x, pairs);
      tiles[k][threadIdx.x] = pairs;
    }
    __syncthreads();
#pragma unroll
    for (uint32_t own = 0; own < kGatherWidth; ++own) {
      const uint32_t i = start + own * kGatherThreads + threadIdx.x;
      Gathered gathered{};
#pragma unroll
      for (uint32_t k = 0; k < kGathersAtOnce; ++k)
        if (k < count) {
          const uint32_t from = body.source(first + k, i) % kTileWords;
          gathered[k] = tiles[k][from / kGatherWidth][from % kGatherWidth];
        }
      body.consume(row, i, first, gathered, sums[own]);
    }
  }
#pragma unroll
  for (uint32_t own = 0; own < kGatherWidth; ++own)
    body.store(row, start + own * kGatherThreads + threadIdx.x, sums[own]);
}

template <Gathering Body>
void launchGather(cudaStream_t stream, uint32_t rows, uint32_t tilesInRow, const Body &body) {
  gatherTiles<<<rows * tilesInRow, kGatherThreads, 0, stream>>>(body, tilesInRow);
  check(cudaGetLastError(), "start a kernel");
}

} // namespace ringsmith::gpu
