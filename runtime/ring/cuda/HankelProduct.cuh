// A warp multiplies 16 lines by one Hankel matrix, on the tensor cores.
//
// Lines are cut into steps of 8 words. Of each step, lane 4 g + t holds words 2 t and 2 t + 1 of
// the lines 2 g and 2 g + 1, as operands and as results. A tile of the matrix depends only on the
// sum of its row and column, so each is loaded once, and serves a whole antidiagonal.
#pragma once

#include "runtime/ring/cuda/PeriodKernels.h"
#include "runtime/ring/cuda/TensorCore.cuh"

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

/// Barrett's reduction of a sum of byte planes, which takes one wide product.
struct PlaneModulus : PlanePrime {
  /// high 2^16 + low, in [0, 2q). The quotient falls short by 1 + high / 2^32 + 2^16 / q at most.
  __device__ __forceinline__ Word reduce(Word high, Word low) const {
    return (high << 16) + low - mulHigh(high + (low >> 16), reciprocal) * value;
  }
  /// From [0, 2q).
  __device__ __forceinline__ Quad settle(Quad lazy) const {
    return mapQuad(lazy, [&](Word x) { return reduceOnce(x, value); });
  }
};

__device__ __forceinline__ void prefetch(const Word *word) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(word));
}

/// Copies a table to shared memory, with all threads of the block.
template <uint32_t Words>
__device__ __forceinline__ void loadMatrices(const Word *from, Word *to) {
  for (uint32_t i = threadIdx.x; i < Words / 4; i += blockDim.x)
    reinterpret_cast<uint4 *>(to)[i] = __ldg(reinterpret_cast<const uint4 *>(from) + i);
}

/// Adds one byte of `Count` steps of results. `entries` starts at this lane's first for those.
template <int Count, int Steps>
__device__ __forceinline__ void addBytePlane(Quad (&sums)[Count], const Quad (&x)[Steps],
                                             const Word *entries) {
#pragma unroll
  for (int diagonal = 0; diagonal < Count + Steps - 1; ++diagonal) {
    const Word first = entries[8 * diagonal];
    const Word second = entries[8 * diagonal + 1];
#pragma unroll
    for (int i = 0; i < Count; ++i)
      if (const int j = diagonal - i; 0 <= j && j < Steps)
        multiplyBytes(sums[i].x, sums[i].z, sums[i].y, sums[i].w, x[j], first, second);
  }
}

/// `Count` steps of a product, plus 2^16 times `added`. Both are in [0, 2q).
template <int Count, int Steps>
__device__ __forceinline__ void multiplySteps(Quad (&y)[Count], const Quad (&x)[Steps],
                                              const Quad *added, const Word *entries,
                                              PlaneModulus q) {
  constexpr int kEntries = 16 * Steps;
  // A byte's sum is below 2^21 for each step. Two of them fit a word up to 8 steps, and the top two
  // always, as the top byte of an entry is small.
  Quad high[Count] = {};
  Quad low[Count] = {};
  addBytePlane(high, x, entries + 3 * kEntries);
  addBytePlane(low, x, entries + kEntries);
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    high[i] = mapQuads(high[i], added[i], [](Word sum, Word more) { return (sum << 8) + more; });
    if constexpr (Steps > 8) {
      high[i] = mapQuads(high[i], low[i], [](Word a, Word b) { return a + (b >> 8); });
      low[i] = mapQuad(low[i], [](Word sum) { return sum & 0xff; });
    }
    low[i] = mapQuad(low[i], [](Word sum) { return sum << 8; });
  }
  addBytePlane(high, x, entries + 2 * kEntries);
  addBytePlane(low, x, entries);
#pragma unroll
  for (int i = 0; i < Count; ++i)
    y[i] =
        mapQuads(high[i], low[i], [&](Word upper, Word lower) { return q.reduce(upper, lower); });
}

/// Calls `visit` with the first of each run of steps and their number, as types.
template <int Steps, int Most, int First = 0, typename Visit>
__device__ __forceinline__ void forEachRun(const Visit &visit) {
  if constexpr (First < Steps) {
    constexpr int kRuns = (Steps - First + Most - 1) / Most;
    constexpr int kCount = (Steps - First + kRuns - 1) / kRuns;
    visit(std::integral_constant<int, First>(), std::integral_constant<int, kCount>());
    forEachRun<Steps, Most, First + kCount>(visit);
  }
}

/// How a product spends registers.
struct HankelShape {
  int steps;         ///< The steps of half of a line.
  int run;           ///< The most steps of results that are summed at once.
  bool keepsOperand; ///< Otherwise each half is loaded twice.
};

/// `load(step)` gives words in [0, 2q), and zeros in the padding. `store(step, results,
/// fetch(step))` gets words in [0, 2q), and may overwrite that step of the operand. What is fetched
/// arrives while its step multiplies.
template <HankelShape Shape, typename Load, typename Fetch, typename Store>
__device__ __forceinline__ void multiplyByHankel(const Word *matrix, PlaneModulus q,
                                                 const Load &load, const Fetch &fetch,
                                                 const Store &store) {
  constexpr int kSteps = Shape.steps;
  const Word *entries = matrix + threadIdx.x % 32 / 4 + threadIdx.x % 4 * 2;
  Quad x[kSteps];
  Quad upper[kSteps];
#pragma unroll
  for (int i = 0; i < kSteps; ++i)
    x[i] = load(i), upper[i] = load(kSteps + i);
#pragma unroll
  for (int i = 0; i < kSteps; ++i)
    x[i] = mapQuads(x[i], upper[i], [](Word a, Word b) { return a + b; });
  Quad shared[kSteps] = {};
  forEachRun<kSteps, Shape.run>([&](auto first, auto count) {
    Quad y[count];
    multiplySteps(y, x, shared + first, entries + 8 * first, q);
#pragma unroll
    for (int i = 0; i < count; ++i)
      shared[first + i] = y[i];
  });

  // One loop runs the other two products of Karatsuba's method, to keep the code in the cache.
#pragma unroll 1
  for (int half = 0; half < 2; ++half) {
    entries += hankelWords(kSteps) / 3;
    if (Shape.keepsOperand && half == 0) {
#pragma unroll
      for (int i = 0; i < kSteps; ++i)
        x[i] = mapQuads(x[i], upper[i], [](Word a, Word b) { return a - b; });
    } else {
#pragma unroll
      for (int i = 0; i < kSteps; ++i)
        x[i] = Shape.keepsOperand ? upper[i] : load(half * kSteps + i);
    }
    forEachRun<kSteps, Shape.run>([&](auto first, auto count) {
      decltype(fetch(0)) fetched[count];
#pragma unroll
      for (int i = 0; i < count; ++i)
        fetched[i] = fetch(half * kSteps + first + i);
      Quad y[count];
      multiplySteps(y, x, shared + first, entries + 8 * first, q);
#pragma unroll
      for (int i = 0; i < count; ++i)
        store(half * kSteps + first + i, y[i], fetched[i]);
    });
  }
}

template <HankelShape Shape, typename Load, typename Store>
__device__ __forceinline__ void multiplyByHankel(const Word *matrix, PlaneModulus q,
                                                 const Load &load, const Store &store) {
  multiplyByHankel<Shape>(
      matrix, q, load, [](int) { return 0; }, [&](int step, Quad y, int) { store(step, y); });
}

} // namespace ringsmith::gpu
