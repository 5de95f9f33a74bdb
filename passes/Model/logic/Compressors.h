#pragma once

#include "passes/Model/logic/Graph.h"

namespace ringsmith::logic {

/// Rebuilds each network of adders as a compressor tree and one parallel-prefix adder.
Graph rebuildAdderNetworks(const Graph &graph);

} // namespace ringsmith::logic
