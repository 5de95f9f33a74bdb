// Launches and the buffers that they read and write, as the scheduler and the planner see them.
#pragma once

#include <cstdint>
#include <vector>

namespace ringsmith {

using BufferId = uint32_t;
using TaskId = uint32_t;

/// Sizes are in units of the arena.
struct TaskGraph {
  struct Read {
    BufferId buffer;
    uint32_t units; ///< From its start.
  };

  struct Task {
    uint32_t step = 0;          ///< Tasks of the same step can share a launch.
    uint32_t widthMultiple = 1; ///< A launch is most efficient with a multiple of this many tasks.
    uint32_t scratch = 0;
    std::vector<Read> reads;
    std::vector<BufferId> writes; ///< None for a probe, which only looks at what it reads.
    /// Whether it needs no input but uniform ones. Such tasks have steps of their own.
    bool isOnce = false;
    /// The passes over the rows whose totals it needs. Likewise.
    uint32_t passes = 0;
  };

  std::vector<uint32_t> sizes; ///< The size of each buffer.
  std::vector<BufferId> keys;  ///< Present throughout, and never overwritten.
  std::vector<BufferId> inputs;
  std::vector<Task> tasks; ///< Each after those that write what it reads.
  std::vector<Read> outputs;
  std::vector<BufferId> uniformInputs = {}; ///< Loaded once, and not among `inputs`.
};

/// Launches in order, each as the tasks that it runs.
using LaunchOrder = std::vector<std::vector<TaskId>>;

} // namespace ringsmith
