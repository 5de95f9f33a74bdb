// Applies the rewrites in turn, and keeps the cheapest circuit that it meets at each depth.
#pragma once

#include "passes/Model/logic/Graph.h"

namespace ringsmith::logic {

enum class Objective : uint8_t { Time, Depth };

struct Proposals {
  uint32_t inputDepth = 0;
  /// The few that deserve a real schedule, by rising depth. There may be none.
  std::vector<Graph> circuits;
  /// There is one, and it is so far ahead of so large an input that schedules would waste minutes.
  bool isDecided = false;
};

/// Seeks circuits equal to `netlist`. The result depends on the arguments alone, and the work is
/// bounded by a constant plus a multiple of the size.
Proposals searchCircuits(const Netlist &netlist, Objective objective);

} // namespace ringsmith::logic
