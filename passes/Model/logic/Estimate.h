#pragma once

#include "passes/Model/logic/Graph.h"

namespace ringsmith::logic {

/// The scheme's cost of a circuit with one limb to a level, on no ring in particular. It takes a
/// small share of the time of a real schedule, so it steers the search.
double estimateCost(const Graph &graph);

} // namespace ringsmith::logic
