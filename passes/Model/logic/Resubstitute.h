#pragma once

#include "passes/Model/logic/Graph.h"

namespace ringsmith::logic {

/// Recovers products: writes a node as a sum of its neighbours and at most one new product, where
/// that frees more than it costs and stays within `depth`. The seed varies the order of work.
Graph resubstitute(const Graph &graph, uint32_t depth, uint32_t seed);

} // namespace ringsmith::logic
