// The order of a program's gates, and the places of its wires.
#pragma once

#include "passes/Model/gates/GateModel.h"

#include <functional>

namespace ringsmith::gates {

/// Gates of one kind that do not depend on each other, by their positions in the program.
using Launch = std::vector<uint32_t>;

/// Each step takes the gates that the critical path makes due. Other ready gates fill up the last
/// wave of a launch that refreshes, as they then cost least. Or, where that is predicted faster,
/// the gates of that wave wait for the next step. With `isTaken`, only those gates are launched,
/// and they must need no others.
std::vector<Launch> scheduleLaunches(const GateProgram &program, const GateModel &model,
                                     uint32_t rows,
                                     const std::function<bool(const Gate &)> &isTaken = nullptr);

/// For one batch of so many rows, on the reference card.
double predictMicroseconds(const GateProgram &program, const std::vector<Launch> &launches,
                           const GateModel &model, uint32_t rows);

uint32_t widestLaunch(const std::vector<Launch> &launches);

struct Places {
  static constexpr uint32_t kNone = UINT32_MAX;

  std::vector<uint32_t> ofWire; ///< `kNone` for a source that nothing reads.
  uint32_t count = 0;
};

/// A place is free again after the launch that last reads it.
Places placeWires(const GateProgram &program, const std::vector<Launch> &launches);

} // namespace ringsmith::gates
