#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace ringsmith {

/// The number of processors on which this process may run.
unsigned usableProcessors();

/// Threads that sleep between loops. They never spin, so sharing the cores costs little.
class ThreadPool {
public:
  using Body = std::function<void(size_t task, unsigned thread)>;

  /// The caller of `forEach` counts as one of `threads`.
  explicit ThreadPool(unsigned threads);

  [[nodiscard]] unsigned threads() const { return workers.size() + 1; }
  /// Runs `body`, which must not throw, for each task below `tasks`, and waits for them all.
  void forEach(size_t tasks, const Body &body);

private:
  void work(const std::stop_token &stop, unsigned thread);
  void takeTasks(unsigned thread);

  std::mutex mutex;
  std::condition_variable_any started;
  std::condition_variable finished;
  const Body *current = nullptr;
  size_t taskCount = 0;
  std::atomic<size_t> nextTask = 0;
  unsigned busyWorkers = 0;
  std::vector<std::jthread> workers; ///< Last, so that they stop before the rest is destroyed.
};

} // namespace ringsmith
