#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace ringsmith {

/// A best-fit allocator of offsets, for planning.
class Arena {
public:
  static constexpr uint64_t kUnlimited = uint64_t{1} << 60;

  explicit Arena(uint64_t capacity = kUnlimited) { release(0, capacity); }

  std::optional<uint64_t> allocate(uint64_t size);
  /// Takes back any part of an allocation.
  void release(uint64_t offset, uint64_t size);
  /// The end of the highest allocation so far.
  [[nodiscard]] uint64_t extent() const { return highest; }

  /// The size of all the holes.
  [[nodiscard]] uint64_t available() const { return unused; }

private:
  void remove(std::map<uint64_t, uint64_t>::iterator hole);

  std::map<uint64_t, uint64_t> holes;             ///< Sizes by offset.
  std::set<std::pair<uint64_t, uint64_t>> bySize; ///< The free blocks, as (size, offset).
  uint64_t highest = 0;
  uint64_t unused = 0;
};

} // namespace ringsmith
