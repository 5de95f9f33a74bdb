// The key switch of a GPU, as a product of signed digits and the key's bytes on the tensor cores.
//
// A block takes a tile of ciphertexts, a tile of columns and a share of the key's rows. Each warp
// has 8 of the columns. A lane loads 16 adjacent digits, and the same 16 rows of one byte of one
// column, so both operands of `mma.m16n8k32` come straight from memory, in an order that the sum
// ignores.
#pragma once

#include "runtime/common/params/TorusSizes.h"
#include "runtime/schemes/tfhe/Butterflies.h"
#include "runtime/schemes/tfhe/Jobs.h"

#include <algorithm>
#include <array>

namespace ringsmith::tfhe {

struct alignas(16) SixteenBytes {
  std::array<uint32_t, 4> words;
};

struct KeySwitch {
  static constexpr uint32_t kThreads = 256;
  static constexpr uint32_t kFragments = kSwitchTile / 16;

  SwitchJob job;
  uint32_t share; ///< Tiles of the key's rows for each block.

  /// Few ciphertexts share the rows out, so that every multiprocessor helps to read the key.
  KeySwitch(const SwitchJob &job, uint32_t multiprocessors) : job(job) {
    const uint32_t tiles = itemTiles() * columnTiles();
    share = std::max(1U, rowTiles() / ((2 * multiprocessors + tiles - 1) / tiles));
  }

  [[nodiscard]] uint32_t blocks() const {
    return itemTiles() * columnTiles() * ((rowTiles() + share - 1) / share);
  }

  /// The place, in `SixteenBytes`, of one byte of the words of a column in 16 rows from `row`.
  static constexpr size_t placeInKey(uint32_t row, uint32_t column, uint32_t byte,
                                     uint32_t columns) {
    const size_t warpTile = size_t{row / kSwitchTile} * (columns / 8) + column / 8;
    return (warpTile * 4 + byte) * 32 + column % 8 * 4 + row % kSwitchTile / 16;
  }

  template <typename Block>
  RINGSMITH_IN_REGISTERS void run(Block &block) const {
    const uint32_t group = block.thread() % 32 / 4;
    const uint32_t quarter = block.thread() % 4;
    const uint32_t item = block.index() % itemTiles() * kSwitchTile + group;
    const uint32_t column =
        block.index() / itemTiles() % columnTiles() * kSwitchTile + block.thread() / 32 * 8;
    const uint32_t firstTile = block.index() / itemTiles() / columnTiles() * share;

    Sums sums{};
    for (uint32_t tile = firstTile; tile < firstTile + share && tile < rowTiles(); ++tile)
      addTile(block, item, tile * kSwitchTile + 16 * quarter, column + group, sums);

    RINGSMITH_UNROLL
    for (uint32_t fragment = 0; fragment < kFragments; ++fragment) {
      RINGSMITH_UNROLL
      for (uint32_t i = 0; i < 4; ++i) {
        const auto &bytes = sums[fragment];
        const uint32_t to = item + 16 * fragment + i / 2 * 8;
        const uint32_t word = column + 2 * quarter + i % 2;
        if (to < job.count && word < job.toWords)
          block.add(
              job.to + size_t{to} * job.toWords + word,
              -(bytes[0][i] + (bytes[1][i] << 8) + (bytes[2][i] << 16) + (bytes[3][i] << 24)));
      }
    }
  }

private:
  /// For each 16 ciphertexts and each byte of the key, a lane's part of the product.
  using Sums = std::array<std::array<std::array<uint32_t, 4>, 4>, kFragments>;

  [[nodiscard]] constexpr uint32_t itemTiles() const { return wholeTiles(job.count) / kSwitchTile; }
  [[nodiscard]] constexpr uint32_t columnTiles() const { return job.keyColumns / kSwitchTile; }
  [[nodiscard]] constexpr uint32_t rowTiles() const { return job.keyRows / kSwitchTile; }

  template <typename Block>
  RINGSMITH_IN_REGISTERS void addTile(Block &block, uint32_t item, uint32_t row, uint32_t column,
                                      Sums &sums) const {
    std::array<SixteenBytes, 4> key;
    RINGSMITH_UNROLL
    for (uint32_t byte = 0; byte < 4; ++byte)
      key[byte] = reinterpret_cast<const SixteenBytes *>(
          job.key)[placeInKey(row, column, byte, job.keyColumns)];
    RINGSMITH_UNROLL
    for (uint32_t fragment = 0; fragment < kFragments; ++fragment) {
      const int8_t *digits = job.digits + size_t{item + 16 * fragment} * job.keyRows + row;
      const SixteenBytes upper = *reinterpret_cast<const SixteenBytes *>(digits);
      const SixteenBytes lower = *reinterpret_cast<const SixteenBytes *>(digits + 8 * job.keyRows);
      RINGSMITH_UNROLL
      for (uint32_t i = 0; i < 4; i += 2) {
        RINGSMITH_UNROLL
        for (uint32_t byte = 0; byte < 4; ++byte)
          block.multiplyBytes(
              sums[fragment][byte],
              {upper.words[i], lower.words[i], upper.words[i + 1], lower.words[i + 1]},
              {key[byte].words[i], key[byte].words[i + 1]});
      }
    }
  }
};

} // namespace ringsmith::tfhe
