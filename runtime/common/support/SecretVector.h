#pragma once

#include <cstring>
#include <memory>
#include <vector>

namespace ringsmith {

template <typename T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <typename Other>
  explicit WipingAllocator(const WipingAllocator<Other> &) {}

  T *allocate(size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T *values, size_t count) {
    explicit_bzero(values, count * sizeof(T));
    std::allocator<T>().deallocate(values, count);
  }
  bool operator==(const WipingAllocator &) const = default;
};

/// A vector that overwrites its memory before giving it back.
template <typename T>
using SecretVector = std::vector<T, WipingAllocator<T>>;

} // namespace ringsmith
