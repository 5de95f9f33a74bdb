#pragma once

#include "passes/Model/scheduling/TaskGraph.h"

namespace ringsmith {

/// Orders the tasks, and merges them into launches whose results and scratch space take at most
/// `launchUnits`, unless one task alone needs more. A probe follows as soon as it can, alone.
/// What is done once comes first, and what follows totals last.
LaunchOrder batchTasks(const TaskGraph &graph, uint64_t launchUnits);

} // namespace ringsmith
