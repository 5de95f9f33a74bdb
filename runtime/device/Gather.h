// Grid kernels that compute values in one order and use them in another, where each permutation
// maps aligned tiles onto tiles. So all reads of memory are in order, and only a tile is shuffled.
// A column of the grid is a tile, which a GPU gives to one block.
//
// For each of its `gathers()` permutations, a body has
//  - `produce(row, gather, first, pairs)`: the values at some consecutive places from `first` on;
//  - `source(gather, i)`: the place whose value goes to place i.
// It adds those of a few permutations at a time to a place's `Sums`, by `consume`, and then has
// `store(row, i, sums)`.
#pragma once

#include "runtime/common/support/HostDevice.h"
#include "runtime/device/Word.h"

#include <algorithm>
#include <array>
#include <cstddef>

namespace ringsmith {

inline constexpr uint32_t kTileWords = 1024;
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
};

/// Those of `kGathersAtOnce` permutations at one place. Any beyond the last permutation are 0.
using Gathered = std::array<WordPair, kGathersAtOnce>;

template <typename Body>
concept Gathering = requires { typename Body::Sums; };

/// One tile on the CPU.
template <Gathering Body>
void gatherTile(const Body &body, size_t row, size_t tile) {
  constexpr uint32_t kWidth = 64;
  const auto start = static_cast<uint32_t>(tile * kTileWords);
  std::array<typename Body::Sums, kTileWords> sums{};
  std::array<std::array<WordPair, kTileWords>, kGathersAtOnce> tiles{};
  for (uint32_t first = 0; first < body.gathers(); first += kGathersAtOnce) {
    const uint32_t count = std::min(kGathersAtOnce, body.gathers() - first);
    for (uint32_t k = 0; k < count; ++k) {
      const uint32_t from = body.source(first + k, start) / kTileWords * kTileWords;
      std::array<WordPair, kWidth> pairs;
      for (uint32_t at = 0; at < kTileWords; at += kWidth) {
        body.produce(row, first + k, from + at, pairs);
        std::ranges::copy(pairs, tiles[k].begin() + at);
      }
    }
    for (uint32_t at = 0; at < kTileWords; ++at) {
      Gathered gathered{};
      for (uint32_t k = 0; k < count; ++k)
        gathered[k] = tiles[k][body.source(first + k, start + at) % kTileWords];
      body.consume(row, start + at, first, gathered, sums[at]);
    }
  }
  for (uint32_t at = 0; at < kTileWords; ++at)
    body.store(row, start + at, sums[at]);
}

} // namespace ringsmith
