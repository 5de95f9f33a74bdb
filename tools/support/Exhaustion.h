// How a tool ends when it runs out of memory or of disk: with status 3, a message and no partial
// file. MLIR and LLVM are built without exceptions, so it cannot unwind.
#pragma once

#include <sys/resource.h>

namespace ringsmith {

/// Call it first in `main`, but after any `llvm::InitLLVM`.
void exitCleanlyOnExhaustion();

/// While it lives, this process and its new children fail to allocate more memory than is available
/// now. The kernel would grant it, and kill them when they use it.
class MemoryCap {
public:
  MemoryCap();
  MemoryCap(const MemoryCap &) = delete;
  MemoryCap &operator=(const MemoryCap &) = delete;
  ~MemoryCap() { setrlimit(RLIMIT_DATA, &previous); }

private:
  rlimit previous{};
};

} // namespace ringsmith
