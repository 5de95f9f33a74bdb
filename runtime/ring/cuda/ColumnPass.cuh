// The layers of an NTT before the last ten, which work down the columns of a limb laid out in rows.
//
// A thread holds up to 32 words of a column. A longer column is split by its first layers into
// parts, which pass through shared memory to different threads of the block.
#pragma once

#include "runtime/ring/cuda/LimbTables.cuh"
#include "runtime/ring/cuda/RowPass.cuh"

namespace ringsmith::gpu {

inline constexpr uint32_t kMaxRegisterLayers = 5;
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
  static_assert(1U << kMaxColumnLayers <= kLowTwiddles);
  ShoupFactor entries[1U << kMaxColumnLayers];

  __device__ void fetch(const ShoupFactor *table) {
    constexpr size_t kPairBytes = 2 * sizeof(ShoupFactor);
    static_assert(sizeof(entries) == kBlockThreads * kPairBytes);
    __pipeline_memcpy_async(entries + 2 * threadIdx.x, table + 2 * threadIdx.x, kPairBytes);
    __pipeline_commit();
  }
  __device__ auto ofPart(uint32_t part) const {
    return [this, part](int layer) { return entries + (part << layer); };
  }
};

/// Parts are 16 words apart, so that two in one warp use different banks.
inline constexpr uint32_t kPartPadding = 16;

struct ColumnShared {
  ColumnTwiddles twiddles;
  alignas(16) Word
      tile[(kBlockThreads << kMaxRegisterLayers) + (kPartPadding << splitLayers(kMaxColumnLayers))];
};

template <uint32_t Layers>
struct ColumnShape {
  static constexpr uint32_t kSplit = splitLayers(Layers);
  static constexpr uint32_t kParts = 1U << kSplit;
  static constexpr uint32_t kHeld = 1U << (Layers - kSplit);
  static constexpr uint32_t kPartWords = kHeld * kRowWords;
  static constexpr uint32_t kColumns = kBlockThreads / kParts; ///< The columns of one block.
  static constexpr uint32_t kTilePartWords = kHeld * kColumns + kPartPadding;

  /// The part and the column that a thread holds.
  __device__ static uint32_t part() { return threadIdx.x / kColumns; }
  __device__ static uint32_t inLimb() { return part() * kPartWords + threadIdx.x % kColumns; }
  __device__ static uint32_t inTile() { return part() * kTilePartWords + threadIdx.x % kColumns; }

  /// To split or join parts, a thread takes four adjacent words of each, in each of these rounds.
  static constexpr uint32_t kRounds = kHeld / kParts / 4;
  __device__ static uint32_t quadInLimb(uint32_t round) {
    return (4 * threadIdx.x / kColumns + round * 4 * kParts) * kRowWords +
           4 * threadIdx.x % kColumns;
  }
  __device__ static uint32_t quadInTile(uint32_t round) {
    return 4 * (round * kBlockThreads + threadIdx.x);
  }
};

/// Four adjacent columns, with one word from each part.
template <uint32_t Parts>
struct Quads {
  Word columns[4][Parts];

  __device__ void set(uint32_t part, uint4 quad) {
    columns[0][part] = quad.x, columns[1][part] = quad.y;
    columns[2][part] = quad.z, columns[3][part] = quad.w;
  }
  __device__ uint4 get(uint32_t part) const {
    return {columns[0][part], columns[1][part], columns[2][part], columns[3][part]};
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

/// Applies the layers that split a block's columns, and leaves the parts in the tile.
template <typename Shape, Transform Kind>
__device__ __forceinline__ void splitParts(const Word *from, Word *tile, LazyModulus q,
                                           const ShoupFactor *table) {
  // With its upper half zero, the first layer only copies the lower.
  constexpr uint32_t loaded = Kind == Transform::Negacyclic ? Shape::kParts : Shape::kParts / 2;
  Quads<Shape::kParts> rounds[Shape::kRounds];
#pragma unroll
  for (uint32_t round = 0; round < Shape::kRounds; ++round)
#pragma unroll
    for (uint32_t p = 0; p < Shape::kParts; ++p)
      rounds[round].set(p, p >= loaded
                               ? rounds[round].get(p - loaded)
                               : __ldcs(reinterpret_cast<const uint4 *>(
                                     from + p * Shape::kPartWords + Shape::quadInLimb(round))));
#pragma unroll
  for (uint32_t round = 0; round < Shape::kRounds; ++round) {
#pragma unroll
    for (auto &column : rounds[round].columns)
#pragma unroll
      for (int layer = Kind == Transform::Negacyclic ? 0 : 1; layer < Shape::kSplit; ++layer)
        applyTopLayer<ForwardButterfly, Kind>(column, layer, table, q);
#pragma unroll
    for (uint32_t p = 0; p < Shape::kParts; ++p)
      *reinterpret_cast<uint4 *>(tile + p * Shape::kTilePartWords + Shape::quadInTile(round)) =
          rounds[round].get(p);
  }
}

/// Undoes those layers, from the parts in the tile.
template <typename Shape, Transform Kind>
__device__ __forceinline__ void joinParts(const Word *tile, Word *to, LazyModulus q,
                                          const ShoupFactor *table) {
#pragma unroll 1
  for (uint32_t round = 0; round < Shape::kRounds; ++round) {
    Quads<Shape::kParts> quads;
#pragma unroll
    for (uint32_t p = 0; p < Shape::kParts; ++p)
      quads.set(p, *reinterpret_cast<const uint4 *>(tile + p * Shape::kTilePartWords +
                                                    Shape::quadInTile(round)));
#pragma unroll
    for (auto &column : quads.columns)
#pragma unroll
      for (int layer = Shape::kSplit - 1; layer >= 0; --layer)
        applyTopLayer<InverseButterfly, Kind>(column, layer, table, q);
#pragma unroll
    for (uint32_t p = 0; p < Shape::kParts; ++p)
      __stcs(reinterpret_cast<uint4 *>(to + p * Shape::kPartWords + Shape::quadInLimb(round)),
             quads.get(p));
  }
}

/// Block `block` of one limb, from words in [0, q) to words in [0, 4q).
template <Transform Kind>
__device__ __forceinline__ void forwardColumns(const Word *from, Word *to, uint32_t block,
                                               uint32_t logSize, const LimbTables &tables,
                                               ColumnShared &shared) {
  shared.twiddles.fetch(tables.forward.entries);
  withColumnLayers(logSize, [&](auto layers) {
    using Shape = ColumnShape<layers.value>;
    constexpr bool copiesHalf = Shape::kSplit == 0 && Kind == Transform::Padded;
    const Word *columns = from + block * Shape::kColumns;
    Word v[Shape::kHeld];
    if constexpr (Shape::kSplit == 0) {
      constexpr uint32_t loaded = copiesHalf ? Shape::kHeld / 2 : Shape::kHeld;
#pragma unroll
      for (uint32_t e = 0; e < Shape::kHeld; ++e)
        v[e] = e < loaded ? __ldcs(columns + Shape::inLimb() + e * kRowWords) : v[e - loaded];
      awaitTwiddles();
    } else {
      splitParts<Shape, Kind>(columns, shared.tile, tables.modulus, tables.forward.entries);
      awaitTwiddles();
#pragma unroll
      for (uint32_t e = 0; e < Shape::kHeld; ++e)
        v[e] = shared.tile[Shape::inTile() + e * Shape::kColumns];
    }
    forwardLayers<copiesHalf ? 1 : 0>(
        v, tables.modulus, shared.twiddles.ofPart(blockOfPart<Kind>(Shape::part(), Shape::kSplit)));
    Word *column = to + block * Shape::kColumns + Shape::inLimb();
#pragma unroll
    for (uint32_t e = 0; e < Shape::kHeld; ++e)
      __stcg(column + e * kRowWords, v[e]);
  });
}

/// Block `block` of one limb, in place, on words in [0, 2q).
template <Transform Kind>
__device__ __forceinline__ void inverseColumns(const Task &task, Word *limb, uint32_t block,
                                               uint32_t logSize, const LimbTables &tables,
                                               ColumnShared &shared) {
  shared.twiddles.fetch(tables.inverse.entries);
  task.awaitInput();
  withColumnLayers(logSize, [&](auto layers) {
    using Shape = ColumnShape<layers.value>;
    Word *columns = limb + block * Shape::kColumns;
    Word *column = columns + Shape::inLimb();
    Word v[Shape::kHeld];
#pragma unroll
    for (uint32_t e = 0; e < Shape::kHeld; ++e)
      v[e] = __ldcg(column + e * kRowWords);
    awaitTwiddles();
    inverseLayers(v, tables.modulus,
                  shared.twiddles.ofPart(blockOfPart<Kind>(Shape::part(), Shape::kSplit)));
    if constexpr (Shape::kSplit == 0) {
#pragma unroll
      for (uint32_t e = 0; e < Shape::kHeld; ++e)
        __stcs(column + e * kRowWords, v[e]);
    } else {
#pragma unroll
      for (uint32_t e = 0; e < Shape::kHeld; ++e)
        shared.tile[Shape::inTile() + e * Shape::kColumns] = v[e];
      __syncthreads();
      joinParts<Shape, Kind>(shared.tile, columns, tables.modulus, shared.twiddles.entries);
    }
  });
}

} // namespace ringsmith::gpu
