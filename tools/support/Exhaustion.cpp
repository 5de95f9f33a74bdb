#include "tools/support/Exhaustion.h"

#include "runtime/common/io/AtomicFile.h"
#include "runtime/common/support/Error.h"
#include "runtime/common/support/HostMemory.h"
#include "tools/support/LimbPool.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <new>
#include <unistd.h>

namespace ringsmith {
namespace {

/// Allocates nothing.
[[noreturn]] void exitWith(const char *cause) {
  removePartialFiles();
  llvm::sys::RunInterruptHandlers(); // Removes the temporary files.
  std::fprintf(stderr, "error: %s\n", cause);
  _exit(static_cast<int>(Status::Resource));
}

[[noreturn]] void exitOutOfMemory() { exitWith("out of memory"); }

} // namespace

void exitCleanlyOnExhaustion() {
  std::set_new_handler(exitOutOfMemory);
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { exitOutOfMemory(); });
  // Such as a write that failed, or a thread that got no stack.
  llvm::install_fatal_error_handler([](void *, const char *cause, bool) { exitWith(cause); });
  poolLimbs(); // It reports to the handler above, where GMP itself would abort.

  // Past `ulimit -f`, a write must fail as on a full disk. Ignoring the signal is not enough, as
  // LLVM sets a handler of its own, here and in the linker. Children inherit the mask.
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGXFSZ);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
}

MemoryCap::MemoryCap() {
  getrlimit(RLIMIT_DATA, &previous);
  // The limit also counts what is mapped already, and the stacks that threads hardly touch.
  constexpr rlim_t kLeast = rlim_t{1} << 30;
  const rlimit capped{std::min(previous.rlim_cur, std::max<rlim_t>(availableHostBytes(), kLeast)),
                      previous.rlim_max};
  setrlimit(RLIMIT_DATA, &capped);
}

} // namespace ringsmith
