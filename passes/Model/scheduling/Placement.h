#pragma once

#include "passes/Model/scheduling/Arena.h"
#include "passes/Model/scheduling/TaskGraph.h"

#include <array>

namespace ringsmith {

/// An offset in the arena, or -1 - k for offset k in the host arena.
using Address = int64_t;
/// An offset in the arena, one in the host arena, and a size.
using Transfer = std::array<int64_t, 3>;

struct Placement {
  struct Launch {
    std::vector<Transfer> spills; ///< Come first.
    std::vector<Transfer> fills;
    std::vector<Address> rows; ///< For each task, what it reads and then what it writes.
    uint64_t liveUnits = 0;    ///< In use on the device while it runs.
  };

  std::map<BufferId, Address> initial; ///< The keys, and the inputs that something reads.
  std::vector<Launch> launches;
  /// So many of them are made once. These spills follow, and only then are the other inputs loaded.
  /// Whatever later launches need of that time stays as keys do.
  size_t onceLaunches = 0;
  std::vector<Transfer> onceSpills;
  std::vector<Address> outputs;
  uint64_t arenaUnits = 0; ///< Scratch space is at its start.
  uint64_t hostUnits = 0;
  uint64_t movedUnits = 0;
};

/// The smallest arena in which these launches can run, with all else waiting on the host.
uint64_t leastArenaUnits(const TaskGraph &graph, const LaunchOrder &order);

/// Requires a capacity of at least `leastArenaUnits`.
Placement placeBuffers(const TaskGraph &graph, const LaunchOrder &order,
                       uint64_t capacity = Arena::kUnlimited);

} // namespace ringsmith
