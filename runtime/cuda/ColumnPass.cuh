// The layers of an NTT before the last ten, which work down the columns of a limb laid out in rows.
//
// A thread holds up to 64 words of a column. A longer column is split by its first one or two
// layers into parts, which different warps of a block take.
#pragma once

#include "runtime/cuda/RowPass.cuh"

namespace ringsmith::gpu {

inline constexpr uint32_t kMaxRegisterLayers = 6;
inline constexpr uint32_t kMaxColumnLayers = Ring::kMaxLogNttSize - kRowLayers;

RINGSMITH_HOST_DEVICE constexpr uint32_t splitLayers(uint32_t columnLayers) {
  return columnLayers > kMaxRegisterLayers ? columnLayers - kMaxRegisterLayers : 0;
}

/// The base-2 logarithm of the number of blocks that one limb takes.
RINGSMITH_HOST_DEVICE constexpr uint32_t logColumnBlocks(uint32_t logSize) {
  static_assert(kRowWords / kBlockThreads == 8);
  return 3 + splitLayers(logSize - kRowLayers);
}

struct alignas(16) ColumnTwiddles {
  ShoupFactor entries[1U << (kMaxColumnLayers - 1)];

  __device__ void fetch(const ShoupFactor *table) {
    static_assert(sizeof(entries) == kBlockThreads * sizeof(ShoupFactor));
    __pipeline_memcpy_async(entries + threadIdx.x, table + threadIdx.x, sizeof(ShoupFactor));
    __pipeline_commit();
  }
  __device__ auto ofPart(uint32_t part) const {
    return [this, part](int layer) { return entries + (part << layer); };
  }
};

/// Where the parts of an inverse transform meet.
struct alignas(16) ColumnTile {
  Word words[kBlockThreads << kMaxRegisterLayers];
};

template <uint32_t Layers>
struct ColumnShape {
  static constexpr uint32_t kSplit = splitLayers(Layers);
  static constexpr uint32_t kHeld = 1U << (Layers - kSplit);
  static constexpr uint32_t kPartWords = kHeld * kRowWords;
  static constexpr uint32_t kBlockColumns = kBlockThreads >> kSplit;

  __device__ static uint32_t part() { return threadIdx.x / kBlockColumns; }
  __device__ static uint32_t column(uint32_t block) {
    return block * kBlockColumns + threadIdx.x % kBlockColumns;
  }
};

/// Calls `body` with the number of column layers as a constant.
template <uint32_t Layers = kMaxColumnLayers, typename Body>
__device__ __forceinline__ void withColumnLayers(uint32_t logSize, Body body) {
  if (Layers == 1 || logSize == Layers + kRowLayers)
    body(std::integral_constant<uint32_t, Layers>());
  else if constexpr (Layers > 1)
    withColumnLayers<Layers - 1>(logSize, body);
}

/// Loads a thread's part of a column, and applies the layers that split it off.
template <uint32_t Layers, Input Kind, typename Shape = ColumnShape<Layers>>
__device__ __forceinline__ void loadPart(Word (&v)[Shape::kHeld], const Word *from, Word q,
                                         const ShoupFactor *table) {
  constexpr uint32_t halfWords = kRowWords << (Layers - 1);
  // The first layer's twiddle is 1. Results are in [0, 2q).
  auto firstLayer = [&](uint32_t at, bool isUpper) {
    const Word low = __ldg(from + at);
    if constexpr (Kind == Input::HalfZero)
      return low;
    const Word high = __ldg(from + at + halfWords);
    return low + (isUpper ? q - high : high);
  };
  const uint32_t part = Shape::part();
  if constexpr (Shape::kSplit == 2) {
    ShoupFactor w = table[part / 2];
    if (part % 2 == 1)
      w = {q - w.value, ~w.scaled};
#pragma unroll
    for (uint32_t e = 0; e < Shape::kHeld; ++e)
      v[e] = firstLayer(e * kRowWords, part >= 2) +
             mulModLazy(firstLayer(e * kRowWords + Shape::kPartWords, part >= 2), w, q);
  } else {
#pragma unroll
    for (uint32_t e = 0; e < Shape::kHeld; ++e)
      v[e] = Shape::kSplit == 1
                 ? firstLayer(e * kRowWords, part == 1)
                 : firstLayer(e % (Shape::kHeld / 2) * kRowWords, e >= Shape::kHeld / 2);
  }
}

/// Block `block` of one limb, from words in [0, q) to words in [0, 4q).
template <Input Kind>
__device__ __forceinline__ void forwardColumns(const Word *from, Word *to, uint32_t block,
                                               uint32_t logSize, Word q, const ShoupFactor *table,
                                               ColumnTwiddles &twiddles) {
  twiddles.fetch(table);
  withColumnLayers(logSize, [&](auto layers) {
    using Shape = ColumnShape<layers.value>;
    Word v[Shape::kHeld];
    loadPart<layers.value, Kind>(v, from + Shape::column(block), q, table);
    awaitTwiddles();
    forwardLayers<Shape::kSplit == 0 ? 1 : 0>(v, q, twiddles.ofPart(Shape::part()));
    Word *column = to + Shape::part() * Shape::kPartWords + Shape::column(block);
#pragma unroll
    for (uint32_t e = 0; e < Shape::kHeld; ++e)
      __stcg(column + e * kRowWords, v[e]);
  });
}

/// Undoes the layers that split the columns of a block, whose parts lie in `tile`.
template <typename Shape>
__device__ __forceinline__ void joinParts(const ColumnTile &tile, Word *to, Word q,
                                          const ColumnTwiddles &twiddles) {
  constexpr uint32_t parts = 1U << Shape::kSplit;
  constexpr uint32_t rowQuads = Shape::kBlockColumns / 4;
  constexpr uint32_t partQuads = Shape::kHeld * rowQuads;
  to += threadIdx.x / rowQuads * kRowWords + threadIdx.x % rowQuads * 4;
#pragma unroll 4
  for (uint32_t first = 0; first < partQuads; first += kBlockThreads) {
    Word v[4][parts];
#pragma unroll
    for (uint32_t p = 0; p < parts; ++p) {
      const uint4 quad =
          reinterpret_cast<const uint4 *>(tile.words)[p * partQuads + first + threadIdx.x];
      v[0][p] = quad.x, v[1][p] = quad.y, v[2][p] = quad.z, v[3][p] = quad.w;
    }
#pragma unroll
    for (auto &column : v) {
      inverseLayers<1>(column, q, twiddles.ofPart(0));
#pragma unroll
      for (uint32_t p = 0; p < parts / 2; ++p) {
        const Word low = column[p], high = column[p + parts / 2];
        column[p] = addMod(low, high, 2 * q);
        column[p + parts / 2] = subMod(low, high, 2 * q);
      }
    }
#pragma unroll
    for (uint32_t p = 0; p < parts; ++p)
      __stcs(reinterpret_cast<uint4 *>(to + p * Shape::kPartWords + first / rowQuads * kRowWords),
             {v[0][p], v[1][p], v[2][p], v[3][p]});
  }
}

/// Block `block` of one limb, in place, on words in [0, 2q).
__device__ __forceinline__ void inverseColumns(const Task &task, Word *limb, uint32_t block,
                                               uint32_t logSize, Word q, const ShoupFactor *table,
                                               ColumnTwiddles &twiddles, ColumnTile &tile) {
  twiddles.fetch(table);
  task.awaitInput();
  withColumnLayers(logSize, [&](auto layers) {
    using Shape = ColumnShape<layers.value>;
    Word v[Shape::kHeld];
    Word *column = limb + Shape::part() * Shape::kPartWords + Shape::column(block);
#pragma unroll
    for (uint32_t e = 0; e < Shape::kHeld; ++e)
      v[e] = __ldcg(column + e * kRowWords);
    awaitTwiddles();
    inverseLayers(v, q, twiddles.ofPart(Shape::part()));
    if constexpr (Shape::kSplit == 0) {
#pragma unroll
      for (uint32_t e = 0; e < Shape::kHeld; ++e)
        __stcs(column + e * kRowWords, v[e]);
    } else {
      Word *slot =
          tile.words + Shape::part() * Shape::kHeld * Shape::kBlockColumns + Shape::column(0);
#pragma unroll
      for (uint32_t e = 0; e < Shape::kHeld; ++e)
        slot[e * Shape::kBlockColumns] = v[e];
      __syncthreads();
      joinParts<Shape>(tile, limb + block * Shape::kBlockColumns, q, twiddles);
    }
  });
}

} // namespace ringsmith::gpu
