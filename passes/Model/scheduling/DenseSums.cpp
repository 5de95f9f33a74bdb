#include "passes/Model/scheduling/DenseSums.h"

#include <algorithm>
#include <iterator>

namespace ringsmith {
namespace {

/// Shorter or fewer sums are better fused with the work around them.
constexpr size_t kLeastTerms = 8;
constexpr size_t kLeastSums = 3;
/// A block has at most this many weights for each that is not 0.
constexpr size_t kSparsity = 3;
/// Keeps the search linear.
constexpr size_t kBlocksTried = 16;

} // namespace

std::vector<DenseBlock> findDenseBlocks(std::span<const std::vector<uint32_t>> termsOf) {
  std::vector<DenseBlock> blocks;
  std::vector<size_t> weights;
  auto joins = [&](size_t index, size_t sum) {
    DenseBlock &block = blocks[index];
    const std::vector<uint32_t> &own = termsOf[sum];
    std::vector<uint32_t> all;
    std::ranges::set_union(block.terms, own, std::back_inserter(all));
    if (2 * (all.size() - block.terms.size()) > own.size() ||
        all.size() * (block.sums.size() + 1) > kSparsity * (weights[index] + own.size()))
      return false;
    block.sums.push_back(sum);
    block.terms = std::move(all);
    weights[index] += own.size();
    return true;
  };
  for (size_t sum = 0; sum < termsOf.size(); ++sum) {
    bool isPlaced = termsOf[sum].size() < kLeastTerms;
    for (size_t back = 1; !isPlaced && back <= std::min(kBlocksTried, blocks.size()); ++back)
      isPlaced = joins(blocks.size() - back, sum);
    if (!isPlaced) {
      blocks.push_back({{sum}, termsOf[sum]});
      weights.push_back(termsOf[sum].size());
    }
  }
  std::erase_if(blocks, [](const DenseBlock &block) { return block.sums.size() < kLeastSums; });
  return blocks;
}

} // namespace ringsmith
