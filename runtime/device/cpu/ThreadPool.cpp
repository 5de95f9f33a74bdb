#include "runtime/device/cpu/ThreadPool.h"

#include <sched.h>

namespace ringsmith {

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

void ThreadPool::takeTasks(unsigned thread) {
  for (size_t task = nextTask++; task < taskCount; task = nextTask++)
    (*current)(task, thread);
}

void ThreadPool::work(const std::stop_token &stop, unsigned thread) {
  std::unique_lock lock(mutex);
  while (started.wait(lock, stop, [&] { return nextTask < taskCount; })) {
    ++busyWorkers;
    lock.unlock();
    takeTasks(thread);
    lock.lock();
    if (--busyWorkers == 0)
      finished.notify_one();
  }
}

void ThreadPool::forEach(size_t tasks, const Body &body) {
  if (tasks == 1) {
    body(0, 0);
    return;
  }
  std::unique_lock lock(mutex);
  current = &body;
  taskCount = tasks;
  nextTask = 0;
  lock.unlock();
  started.notify_all();
  takeTasks(0);
  lock.lock();
  finished.wait(lock, [&] { return busyWorkers == 0; });
}

} // namespace ringsmith
