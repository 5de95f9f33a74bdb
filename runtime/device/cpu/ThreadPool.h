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

/// Waking a thread takes longer than many loops do, so threads poll briefly before they sleep. Idle
/// ones yield between polls, so sharing the cores costs little.
class ThreadPool {
public:
  using Body = std::function<void(size_t task, unsigned thread)>;

  /// The caller of `forEach` counts as one of `threads`.
  explicit ThreadPool(unsigned threads);
  ~ThreadPool();

  [[nodiscard]] unsigned threads() const { return workers.size() + 1; }
  /// Runs `body`, which must not throw, for each task below `tasks`, and waits for them all.
  void forEach(size_t tasks, const Body &body);

private:
  void work(const std::stop_token &stop, unsigned thread);
  /// Returns whether it finished the loop's last task.
  bool takeTasks(unsigned thread);

  std::mutex mutex;
  std::condition_variable_any started;
  std::condition_variable finished;
  /// These two may be read only by a thread that holds an unfinished task.
  const Body *current = nullptr;
  size_t taskCount = 0;
  std::atomic<ptrdiff_t> unclaimed = 0; ///< Below 0 by the claims that came too late.
  std::atomic<size_t> unfinished = 0;
  std::vector<std::jthread> workers; ///< Last, so that they stop before the rest is destroyed.
};

} // namespace ringsmith
