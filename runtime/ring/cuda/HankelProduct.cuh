// A warp multiplies 16 lines by one Hankel matrix, on the tensor cores.
//
// Lines are cut into steps of 8 words. Of each step, lane 4 g + t holds words 2 t and 2 t + 1 of
// the lines 2 g and 2 g + 1, as operands and as results. A tile of the matrix depends only on the
// sum of its row and column, so each is loaded once, and serves a whole antidiagonal.
#pragma once

#include "runtime/ring/cuda/PeriodKernels.h"

namespace ringsmith::gpu {

/// x and y are word 2 t of the lane's two lines, and z and w the next word.
using Quad = uint4;

template <typename Map>
__device__ __forceinline__ Quad mapQuad(Quad a, const Map &map) {
  return {map(a.x), map(a.y), map(a.z), map(a.w)};
}
template <typename Map>
__device__ __forceinline__ Quad mapQuads(Quad a, Quad b, const Map &map) {
  return {map(a.x, b.x), map(a.y, b.y), map(a.z, b.z), map(a.w, b.w)};
}

/// A prime for Montgomery's reduction by an addition, which one instruction does.
struct AddingModulus {
  Word value;
  Word negatedInverse;

  __device__ explicit AddingModulus(Modulus q) : value(q.value), negatedInverse(0 - q.inverse) {}

  /// x / 2^32, below that plus q.
  __device__ __forceinline__ Word reduce(uint64_t x) const {
    return (x + uint64_t{static_cast<Word>(x) * negatedInverse} * value) >> 32;
  }
  /// From [0, 3q).
  __device__ __forceinline__ Quad settle(Quad lazy) const {
    return mapQuad(lazy, [&](Word x) { return reduceOnce(reduceOnce(x, value), value); });
  }
};

/// Copies a table to shared memory, with all threads of the block.
template <uint32_t Words>
__device__ __forceinline__ void loadMatrices(const Word *from, Word *to) {
  for (uint32_t i = threadIdx.x; i < Words / 4; i += blockDim.x)
    reinterpret_cast<uint4 *>(to)[i] = __ldg(reinterpret_cast<const uint4 *>(from) + i);
}

/// Adds one byte of each result. `entries` starts at this lane's first.
template <int Steps>
__device__ __forceinline__ void addBytePlane(Quad (&sums)[Steps], const Quad (&x)[Steps],
                                             const Word *entries) {
#pragma unroll
  for (int diagonal = 0; diagonal < 2 * Steps - 1; ++diagonal) {
    const Word first = entries[8 * diagonal];
    const Word second = entries[8 * diagonal + 1];
#pragma unroll
    for (int i = 0; i < Steps; ++i)
      if (const int j = diagonal - i; 0 <= j && j < Steps)
        asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
            "{%8, %9}, {%0, %1, %2, %3};"
            : "+r"(sums[i].x), "+r"(sums[i].z), "+r"(sums[i].y), "+r"(sums[i].w)
            : "r"(x[j].x), "r"(x[j].y), "r"(x[j].z), "r"(x[j].w), "r"(first), "r"(second));
  }
}

/// `load(step)` gives words below 2^31, and zeros in the padding. `store(step, results)` gets words
/// below 2q + 2^15, and may overwrite that step of the operand.
template <int Steps, typename Load, typename Store>
__device__ __forceinline__ void multiplyByHankel(const Word *matrix, AddingModulus q,
                                                 const Load &load, const Store &store) {
  constexpr int kEntries = 16 * Steps;
  const Word *entries = matrix + threadIdx.x % 32 / 4 + threadIdx.x % 4 * 2;
  const auto shift = [](Word sum) { return sum << 8; };
  Quad shared[Steps] = {};
  // One loop runs the three products of Karatsuba's method, to keep the code in the cache.
#pragma unroll 1
  for (int product = 0; product < 3; ++product, entries += 4 * kEntries) {
    const int first = product == 2 ? Steps : 0;
    Quad x[Steps];
#pragma unroll
    for (int i = 0; i < Steps; ++i)
      x[i] = load(first + i);
    if (product == 0) {
#pragma unroll
      for (int i = 0; i < Steps; ++i)
        x[i] = mapQuads(x[i], load(Steps + i), [](Word a, Word b) { return a + b; });
    }

    // A byte's sum is below 2^21 for each step. Two of them fit a word up to 8 steps, and the top
    // two always, as the top byte of an entry is small.
    Quad high[Steps] = {};
    Quad low[Steps] = {};
    addBytePlane(high, x, entries + 3 * kEntries);
    addBytePlane(low, x, entries + kEntries);
#pragma unroll
    for (int i = 0; i < Steps; ++i) {
      high[i] = mapQuad(high[i], shift);
      if constexpr (Steps > 8) {
        high[i] = mapQuads(high[i], low[i], [](Word a, Word b) { return a + (b >> 8); });
        low[i] = mapQuad(low[i], [](Word sum) { return sum & 0xff; });
      }
      low[i] = mapQuad(low[i], shift);
    }
    addBytePlane(high, x, entries + 2 * kEntries);
    addBytePlane(low, x, entries);

#pragma unroll
    for (int i = 0; i < Steps; ++i) {
      const Quad own = mapQuads(high[i], low[i], [&](Word upper, Word lower) {
        return q.reduce(uint64_t{upper} * (1U << 16) + lower);
      });
      low[i] = mapQuads(own, shared[i], [](Word a, Word b) { return a + b; });
    }
    if (product == 0) {
#pragma unroll
      for (int i = 0; i < Steps; ++i)
        shared[i] = mapQuad(low[i], [&](Word y) { return reduceOnce(y, q.value); });
    } else {
#pragma unroll
      for (int i = 0; i < Steps; ++i)
        store(first + i, low[i]);
    }
  }
}

} // namespace ringsmith::gpu
