#pragma once

#include "passes/Model/logic/Graph.h"

namespace ringsmith::logic {

/// Rebuilds the layers of XORs: repeated terms cancel, a pair that several sums hold is added once
/// (Paar, 1997), and products of one level are added first, so that they share a relinearization.
Graph shareSums(const Graph &graph);

} // namespace ringsmith::logic
