// Runs a `Gathering` body, with a block for each tile. A thread has four consecutive places.
#pragma once

#include "runtime/device/Gather.h"
#include "runtime/device/cuda/Check.h"

namespace ringsmith::gpu {

inline constexpr uint32_t kGatherWidth = 4;
inline constexpr uint32_t kGatherThreads = kTileWords / kGatherWidth;

/// The place in shared memory of a place of a tile. An automorphism then meets no bank twice.
__device__ inline uint32_t sharedPlace(uint32_t place) {
  return place % kGatherWidth * kGatherThreads + place % kTileWords / kGatherWidth;
}

template <Gathering Body>
static __global__ void __launch_bounds__(kGatherThreads,
                                         kWordBits == 32 ? Body::kResidentBlocks : 1)
    gatherTiles(const __grid_constant__ Body body, uint32_t tilesInRow) {
  __shared__ WordPair tiles[kGathersAtOnce][kTileWords];
  __shared__ uint2 sources[kGathersAtOnce][kGatherThreads]; // In `tiles`, 16 bits each.
  __shared__ uint32_t starts[kMostGathers];
  const typename Body::Row row(body, blockIdx.x / tilesInRow);
  const uint32_t start = blockIdx.x % tilesInRow * kTileWords;
  const uint32_t own = start + kGatherWidth * threadIdx.x;
  if (threadIdx.x < body.gathers())
    starts[threadIdx.x] = sourceTile(body.sources(threadIdx.x), start);
  std::array<typename Body::Row::Sums, kGatherWidth> sums;
#pragma unroll
  for (uint32_t i = 0; i < kGatherWidth; ++i)
    sums[i] = row.begin(own + i);
#pragma unroll 1
  for (uint32_t first = 0; first < body.gathers(); first += kGathersAtOnce) {
    __syncthreads();
#pragma unroll 1
    for (uint32_t k = 0; k < kGathersAtOnce; ++k) {
      Words<kGatherWidth> from{own, own + 1, own + 2, own + 3};
      std::array<WordPair, kGatherWidth> pairs{};
      if (first + k < body.gathers()) {
        if (const Word *moved = body.sources(first + k))
          from = Words<kGatherWidth>::load(moved + own);
        row.produce(first + k, starts[first + k] + kGatherWidth * threadIdx.x, pairs);
      }
#pragma unroll
      for (uint32_t i = 0; i < kGatherWidth; ++i)
        tiles[k][i * kGatherThreads + threadIdx.x] = pairs[i];
      sources[k][threadIdx.x] = {sharedPlace(from.at[0]) | sharedPlace(from.at[1]) << 16,
                                 sharedPlace(from.at[2]) | sharedPlace(from.at[3]) << 16};
    }
    __syncthreads();
#pragma unroll
    for (uint32_t i = 0; i < kGatherWidth; ++i) {
      Gathered gathered;
#pragma unroll
      for (uint32_t k = 0; k < kGathersAtOnce; ++k) {
        const uint2 places = sources[k][threadIdx.x];
        gathered[k] = tiles[k][(i < 2 ? places.x : places.y) >> i % 2 * 16 & 0xffff];
      }
      row.consume(first, gathered, sums[i]);
    }
  }
  row.store(own, sums);
}

template <Gathering Body>
void launchGather(cudaStream_t stream, uint32_t rows, uint32_t tilesInRow, const Body &body) {
  gatherTiles<<<rows * tilesInRow, kGatherThreads, 0, stream>>>(body, tilesInRow);
  check(cudaGetLastError(), "start a kernel");
}

} // namespace ringsmith::gpu
