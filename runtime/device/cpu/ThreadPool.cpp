#include "runtime/device/cpu/ThreadPool.h"

#include "runtime/common/support/Stopwatch.h"

#include <sched.h>

namespace ringsmith {

/// Returns whether `isTrue` came true in the time of a few wake-ups.
template <typename Condition>
static bool pollBriefly(const Condition &isTrue, bool yields) {
  constexpr double kSeconds = 300e-6;
  for (const Stopwatch watch; !isTrue();) {
    if (watch.seconds() > kSeconds)
      return false;
    if (yields)
      std::this_thread::yield();
  }
  return true;
}

unsigned usableProcessors() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return CPU_COUNT(&allowed);
  return std::max(1U, std::thread::hardware_concurrency());
}

ThreadPool::ThreadPool(unsigned threads) {
  for (unsigned thread = 1; thread < threads; ++thread)
    workers.emplace_back([this, thread](const std::stop_token &stop) { work(stop, thread); });
}

ThreadPool::~ThreadPool() {
  for (std::jthread &worker : workers)
    worker.request_stop(); // All at once, rather than each after the one before has ended.
}

bool ThreadPool::takeTasks(unsigned thread) {
  size_t done = 0;
  for (ptrdiff_t left = 0; (left = unclaimed--) > 0; ++done)
    (*current)(taskCount - left, thread);
  return done != 0 && (unfinished -= done) == 0;
}

void ThreadPool::work(const std::stop_token &stop, unsigned thread) {
  const auto hasTasks = [&] { return unclaimed > 0; };
  while (!stop.stop_requested()) {
    if (!pollBriefly([&] { return hasTasks() || stop.stop_requested(); }, /*yields=*/true)) {
      std::unique_lock lock(mutex);
      started.wait(lock, stop, hasTasks);
    }
    if (takeTasks(thread)) {
      const std::scoped_lock lock(mutex);
      finished.notify_one();
    }
  }
}

void ThreadPool::forEach(size_t tasks, const Body &body) {
  if (tasks == 1) {
    body(0, 0);
    return;
  }
  current = &body;
  taskCount = tasks;
  unfinished = tasks;
  {
    const std::scoped_lock lock(mutex);
    unclaimed = static_cast<ptrdiff_t>(tasks);
  }
  started.notify_all();
  takeTasks(0);
  // On a busy machine, yielding would cost the caller, for whom all else waits, a whole time slice.
  if (const auto isDone = [&] { return unfinished == 0; }; !pollBriefly(isDone, /*yields=*/false)) {
    std::unique_lock lock(mutex);
    finished.wait(lock, isDone);
  }
}

} // namespace ringsmith
