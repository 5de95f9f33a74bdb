#include "tools/ringsmith/Progress.h"

#include <chrono>
#include <cstdio>

namespace ringsmith {

Progress::Progress() : reporter([this](const std::stop_token &stop) { report(stop); }) {}

void Progress::begin(llvm::StringRef pass) {
  const std::scoped_lock lock(mutex);
  if (!pass.empty())
    current = pass;
}

void Progress::report(const std::stop_token &stop) {
  constexpr std::chrono::seconds kInterval(5);
  std::unique_lock lock(mutex);
  for (auto elapsed = kInterval;
       !never.wait_for(lock, stop, kInterval, [&] { return stop.stop_requested(); });
       elapsed += kInterval)
    std::fprintf(stderr, "compiling for %d s: %s\n", static_cast<int>(elapsed.count()),
                 current.c_str());
}

} // namespace ringsmith
