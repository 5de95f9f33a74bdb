#include "runtime/device/cpu/Heap.h"

#include <algorithm>
#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>

namespace ringsmith::cpu {
namespace {

constexpr size_t kHugePageBytes = size_t{2} << 20;
/// glibc maps any block of over 32 MiB by itself, and alignment takes a page more.
constexpr size_t kStartPages = 14;

std::atomic<bool> heapAwaitsFaults = false;

} // namespace

void prepareHeap() {
  constexpr size_t kLargestBlock = (kStartPages + 2) * kHugePageBytes;
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, kLargestBlock);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestBlock);
  if (void *start = std::aligned_alloc(kHugePageBytes, kStartPages * kHugePageBytes)) {
    heapAwaitsFaults = madvise(start, kStartPages * kHugePageBytes, MADV_HUGEPAGE) == 0;
    std::free(start);
  }
}

void faultInHeap(ThreadPool &pool) {
  if (!heapAwaitsFaults.exchange(false))
    return;
  const size_t pages = std::min<size_t>(pool.threads(), kStartPages);
  if (void *start = std::aligned_alloc(kHugePageBytes, pages * kHugePageBytes)) {
    pool.forEach(pages, [&](size_t page, unsigned) {
      static_cast<volatile char *>(start)[page * kHugePageBytes] = 0;
    });
    std::free(start);
  }
}

} // namespace ringsmith::cpu
