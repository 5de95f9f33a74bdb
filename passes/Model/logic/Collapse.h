#pragma once

#include "passes/Model/logic/Graph.h"

namespace ringsmith::logic {

inline constexpr uint32_t kMostCollapsedInputs = 16;

/// Builds a circuit of at most kMostCollapsedInputs inputs anew from its truth table, with depth
/// ceil(log2 inputs) at most. The seed picks the order of the inputs. Gives up past `mostGates`.
std::optional<Graph> collapse(const Graph &graph, uint32_t seed, size_t mostGates);

} // namespace ringsmith::logic
