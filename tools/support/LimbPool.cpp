#include "tools/support/LimbPool.h"

#include "llvm/Support/MemAlloc.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <gmp.h>

namespace ringsmith {
namespace {

constexpr size_t kMostLimbs = 4;
constexpr size_t kChunkBytes = 1 << 16;

/// For each number of limbs less one. A free block holds the address of the next.
thread_local std::array<void *, kMostLimbs> freeBlocks{};
static_assert(sizeof(void *) <= sizeof(mp_limb_t));

// GMP tells the size of every block that it gives back, so a block needs no header.
bool isPooled(size_t size) {
  return size != 0 && size % sizeof(mp_limb_t) == 0 && size <= kMostLimbs * sizeof(mp_limb_t);
}

void *&firstFree(size_t size) { return freeBlocks[size / sizeof(mp_limb_t) - 1]; }

void release(void *block, size_t size) {
  if (!isPooled(size))
    return std::free(block);
  *static_cast<void **>(block) = firstFree(size);
  firstFree(size) = block;
}

void *allocate(size_t size) {
  if (!isPooled(size))
    return llvm::safe_malloc(size);
  void *&first = firstFree(size);
  if (first == nullptr) {
    auto *chunk = static_cast<char *>(llvm::safe_malloc(kChunkBytes));
    for (size_t left = kChunkBytes / size; left-- > 0;)
      release(chunk + left * size, size);
  }
  void *block = first;
  first = *static_cast<void **>(block);
  return block;
}

void *reallocate(void *block, size_t oldSize, size_t size) {
  if (!isPooled(oldSize) && !isPooled(size))
    return llvm::safe_realloc(block, size);
  void *moved = std::memcpy(allocate(size), block, std::min(oldSize, size));
  release(block, oldSize);
  return moved;
}

} // namespace

void poolLimbs() { mp_set_memory_functions(allocate, reallocate, release); }

} // namespace ringsmith
