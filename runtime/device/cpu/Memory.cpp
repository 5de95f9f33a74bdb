#include "runtime/device/cpu/Memory.h"

#include "runtime/common/support/Error.h"
#include "runtime/common/support/HostMemory.h"

#include <cstdlib>
#include <sys/mman.h>

namespace ringsmith::cpu {

Buffer Memory::allocateUncounted(size_t words) {
  constexpr size_t kVectorPair = 128;
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t bytes = std::max(words * sizeof(Word), kVectorPair);
  void *memory = nullptr;
  if (posix_memalign(&memory, bytes < kHugePage ? kVectorPair : kHugePage, bytes) != 0)
    throw Error(Status::Resource, "out of memory: cannot allocate " + formatBytes(bytes));
  if (bytes >= kHugePage)
    madvise(memory, bytes, MADV_HUGEPAGE); // Base conversion reads a page of every limb at once.
  return {static_cast<Word *>(memory), [](Word *owned) { std::free(owned); }};
}

Buffer Memory::allocate(size_t words) {
  Buffer buffer = allocateUncounted(words);
  count(words * sizeof(Word));
  return {buffer.release(), [this, words](Word *owned) {
            std::free(owned);
            held -= words * sizeof(Word);
          }};
}

void Memory::count(size_t bytes) {
  held += bytes;
  peak = std::max(peak, held);
}

} // namespace ringsmith::cpu
