// Grid kernels that compute values in one order and use them in another, where each permutation
// maps aligned tiles onto tiles. So all reads of memory are in order, and only a tile is shuffled.
// A column of the grid is a tile, which a GPU gives to one block.
//
// A body has `gathers()` permutations, and for each `sources(gather)`: the place whose value goes
// to each place, or null if none moves. A GPU is bound by these kernels' instructions, so what
// depends only on the row is worked out once, in a `Body::Row`. That has
//  - `produce(gather, first, pairs)`: the values at some consecutive places from `first` on;
//  - `begin(i)`: the `Sums` of a place;
//  - `consume(firstGather, gathered, sums)`: adds the values of a few permutations at one place;
//  - `store(first, sums)`, for some consecutive places.
// A multiprocessor runs `Body::kResidentBlocks` tiles at once.
#pragma once

#include "runtime/common/support/HostDevice.h"
#include "runtime/device/Word.h"

#include <algorithm>
#include <array>
#include <cstddef>

namespace ringsmith {

inline constexpr uint32_t kTileWords = 1024;
inline constexpr uint32_t kMostGathers = 32;
/// The permutations of one `consume`, whose tiles take 32 kB.
inline constexpr uint32_t kGathersAtOnce = 16 / sizeof(Word);

struct alignas(2 * sizeof(Word)) WordPair {
  Word first;
  Word second;
};

/// Consecutive words, which a GPU loads at once.
template <uint32_t Count>
struct alignas(Count * sizeof(Word) < 16 ? Count * sizeof(Word) : 16) Words {
  std::array<Word, Count> at;

  RINGSMITH_HOST_DEVICE static Words load(const Word *from) {
#ifdef __CUDA_ARCH__
    return *reinterpret_cast<const Words *>(from);
#else
    Words words;
    __builtin_memcpy(&words, from, sizeof(words));
    return words;
#endif
  }
  RINGSMITH_HOST_DEVICE void store(Word *to) const {
#ifdef __CUDA_ARCH__
    *reinterpret_cast<Words *>(to) = *this;
#else
    __builtin_memcpy(to, this, sizeof(Words));
#endif
  }
};

/// Those of `kGathersAtOnce` permutations at one place. Any beyond the last permutation are 0.
using Gathered = std::array<WordPair, kGathersAtOnce>;

template <typename Body>
concept Gathering = requires { typename Body::Row; };

/// Where the tile lies whose values a permutation brings to the tile at `start`.
RINGSMITH_HOST_DEVICE inline uint32_t sourceTile(const Word *sources, uint32_t start) {
  return sources == nullptr ? start
                            : static_cast<uint32_t>(sources[start]) / kTileWords * kTileWords;
}

/// One tile on the CPU.
template <Gathering Body>
void gatherTile(const Body &body, size_t index, size_t tile) {
  constexpr uint32_t kWidth = 64;
  const typename Body::Row row(body, static_cast<uint32_t>(index));
  const auto start = static_cast<uint32_t>(tile * kTileWords);
  std::array<std::array<typename Body::Row::Sums, kWidth>, kTileWords / kWidth> sums;
  for (uint32_t at = 0; at < kTileWords; ++at)
    sums[at / kWidth][at % kWidth] = row.begin(start + at);
  std::array<std::array<WordPair, kTileWords>, kGathersAtOnce> tiles{};
  for (uint32_t first = 0; first < body.gathers(); first += kGathersAtOnce) {
    const uint32_t count = std::min(kGathersAtOnce, body.gathers() - first);
    for (uint32_t k = 0; k < count; ++k) {
      const uint32_t from = sourceTile(body.sources(first + k), start);
      std::array<WordPair, kWidth> pairs;
      for (uint32_t at = 0; at < kTileWords; at += kWidth) {
        row.produce(first + k, from + at, pairs);
        std::ranges::copy(pairs, tiles[k].begin() + at);
      }
    }
    for (uint32_t at = 0; at < kTileWords; ++at) {
      Gathered gathered{};
      for (uint32_t k = 0; k < count; ++k) {
        const Word *sources = body.sources(first + k);
        gathered[k] = tiles[k][sources == nullptr ? at : sources[start + at] % kTileWords];
      }
      row.consume(first, gathered, sums[at / kWidth][at % kWidth]);
    }
  }
  for (uint32_t at = 0; at < kTileWords; at += kWidth)
    row.store(start + at, sums[at / kWidth]);
}

} // namespace ringsmith
