// The last ten layers of an NTT: a warp takes one row of 1024 consecutive words, 32 to a lane.
//
// Before these layers, register e of a lane is word 32 e + lane of the row. After them it is value
// 32 lane + e, and memory holds the values in the order that makes 16-byte accesses coalesce.
#pragma once

#include "runtime/ring/CompactTwiddles.h"
#include "runtime/ring/cuda/Butterflies.cuh"
#include "runtime/ring/cuda/LimbTables.cuh"
#include "runtime/ring/cuda/Pipeline.cuh"

#include <cuda_pipeline.h>

namespace ringsmith::gpu {

inline constexpr uint32_t kRowLayers = 10;
inline constexpr uint32_t kRowWords = 1U << kRowLayers;

using RowRegisters = Word[32];

__device__ inline uint32_t lane() { return threadIdx.x % 32; }
__device__ inline uint32_t warp() { return threadIdx.x / 32; }

/// The twiddles of one row as a heap: node 2^k + j is block j of layer k. Two entries of padding
/// after every 16 keep the lanes' 16-byte loads on different banks.
struct alignas(16) RowTwiddles {
  ShoupFactor entries[kRowWords + kRowWords / 8];

  __device__ static uint32_t padded(uint32_t node) { return node + node / 16 * 2; }

  /// Starts the block's copy from a prime's table. `awaitTwiddles` ends it.
  __device__ void fetch(const TwiddleTable &table, uint32_t row) {
    if (__builtin_expect(table.isCompact, false))
      expand(table, row);
    else
      copy(table.entries, row);
  }

  __device__ void expand(const TwiddleTable &table, uint32_t row) {
#pragma unroll 4
    for (uint32_t first = 0; first < kRowWords; first += kBlockThreads) {
      const uint32_t node = max(first + threadIdx.x, 1U);
      const uint32_t index = ((row - 1) << (31 - __clz(node))) + node;
      entries[padded(first + threadIdx.x)] = expandTwiddle(table.entries, index, table.prime);
    }
  }

  __device__ void copy(const ShoupFactor *table, uint32_t row) {
    const uint32_t own = 2 * threadIdx.x;
    auto copyPair = [&](uint32_t first, uint32_t layer) {
      __pipeline_memcpy_async(entries + padded(first) + padded(own),
                              table + (((row - 1) << layer) + first + own),
                              2 * sizeof(ShoupFactor));
    };
    if (own == 0)
      __pipeline_memcpy_async(entries + 1, table + row, sizeof(ShoupFactor));
    else
      copyPair(0, 31 - __clz(own));
    static_assert(kRowWords == 8 * kBlockThreads);
    copyPair(256, 8);
    copyPair(512, 9);
    copyPair(768, 9);
    __pipeline_commit();
  }

  /// The twiddles of the five layers below `node`.
  __device__ auto below(uint32_t node) const {
    return [this, node](int layer) { return entries + padded(node << layer); };
  }
};

__device__ inline void awaitTwiddles() {
  __pipeline_wait_prior(0);
  __syncthreads();
}

/// Where a warp transposes its row. The four spare words avoid bank conflicts.
struct alignas(16) RowTile {
  Word words[32][36];
};

__device__ __forceinline__ void unpack(RowRegisters &v, int quad, uint4 words) {
  v[4 * quad] = words.x, v[4 * quad + 1] = words.y;
  v[4 * quad + 2] = words.z, v[4 * quad + 3] = words.w;
}

__device__ __forceinline__ uint4 pack(const RowRegisters &v, int quad) {
  return {v[4 * quad], v[4 * quad + 1], v[4 * quad + 2], v[4 * quad + 3]};
}

/// This lane's values 4 quad to 4 quad + 3 of a row in NTT order.
__device__ inline const uint4 *valuesAt(const Word *row, int quad) {
  return reinterpret_cast<const uint4 *>(row) + lane() + 32 * quad;
}
__device__ inline uint4 *valuesAt(Word *row, int quad) {
  return reinterpret_cast<uint4 *>(row) + lane() + 32 * quad;
}

__device__ __forceinline__ void loadWords(RowRegisters &v, const Word *row) {
  row += lane();
#pragma unroll
  for (int e = 0; e < 32; ++e)
    v[e] = __ldcg(row + 32 * e);
}

__device__ __forceinline__ void storeWords(const RowRegisters &v, Word *row) {
  row += lane();
#pragma unroll
  for (int e = 0; e < 32; ++e)
    __stcg(row + 32 * e, v[e]);
}

// Both halves of a row's layers run the same code, in a loop. These kernels are otherwise bound by
// misses of the instruction cache, which holds about 2,000 instructions.

/// Zero, but the compiler cannot know that and peel the loop.
__device__ inline uint32_t opaqueZero(LazyModulus q) { return q.twice & 1; }

/// Values in [0, 4q).
__device__ __forceinline__ void forwardRow(RowRegisters &v, LazyModulus q,
                                           const RowTwiddles &twiddles, RowTile &tile) {
#pragma unroll 1
  for (uint32_t half = opaqueZero(q);; ++half) {
    forwardLayers(v, q, twiddles.below(half == 0 ? 1 : 32 + lane()));
    if (half == 1)
      break;
    __syncwarp();
#pragma unroll
    for (int e = 0; e < 32; ++e)
      tile.words[e][lane()] = v[e];
    __syncwarp();
#pragma unroll
    for (int quad = 0; quad < 8; ++quad)
      unpack(v, quad, reinterpret_cast<const uint4 *>(tile.words[lane()])[quad]);
  }
}

/// Values in [0, 2q).
__device__ __forceinline__ void inverseRow(RowRegisters &v, LazyModulus q,
                                           const RowTwiddles &twiddles, RowTile &tile) {
#pragma unroll 1
  for (uint32_t half = opaqueZero(q);; ++half) {
    inverseLayers(v, q, twiddles.below(half == 0 ? 32 + lane() : 1));
    if (half == 1)
      break;
    __syncwarp();
#pragma unroll
    for (int quad = 0; quad < 8; ++quad)
      reinterpret_cast<uint4 *>(tile.words[lane()])[quad] = pack(v, quad);
    __syncwarp();
#pragma unroll
    for (int e = 0; e < 32; ++e)
      v[e] = tile.words[e][lane()];
  }
}

} // namespace ringsmith::gpu
