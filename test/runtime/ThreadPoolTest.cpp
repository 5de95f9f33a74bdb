#include "runtime/device/cpu/ThreadPool.h"

#include <gtest/gtest.h>

namespace ringsmith {
namespace {

TEST(ThreadPool, RunsEachTaskOnceWhetherItsThreadsPollOrSleep) {
  constexpr std::chrono::milliseconds kLongerThanPolling(2);
  ThreadPool pool(5);
  for (size_t loop = 0; loop < 3000; ++loop) {
    if (loop % 100 == 0)
      std::this_thread::sleep_for(kLongerThanPolling);
    std::vector<int> runs(loop % 13);
    pool.forEach(runs.size(), [&](size_t task, unsigned thread) {
      if (loop % 50 == 0)
        std::this_thread::sleep_for(thread == 0 ? kLongerThanPolling / 2 : kLongerThanPolling);
      runs[task] += thread < pool.threads() ? 1 : 2;
    });
    ASSERT_EQ(runs, std::vector(runs.size(), 1));
  }
}

} // namespace
} // namespace ringsmith
