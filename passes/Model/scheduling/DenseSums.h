// Finds weighted sums that read mostly the same values, such as a layer of a neural network.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace ringsmith {

struct DenseBlock {
  std::vector<size_t> sums;
  std::vector<uint32_t> terms; ///< All of theirs, in increasing order.
};

/// `termsOf` lists each sum's terms in increasing order. Sums that gain nothing are in no block.
std::vector<DenseBlock> findDenseBlocks(std::span<const std::vector<uint32_t>> termsOf);

} // namespace ringsmith
