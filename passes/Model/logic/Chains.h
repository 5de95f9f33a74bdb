#pragma once

#include "passes/Model/logic/Recipes.h"

namespace ringsmith::logic {

/// Rebuilds as parallel prefixes the long paths on which each step waits for one late value, such
/// as the carries of a comparison, a run of ANDs or a cascade of multiplexers.
Graph rebuildChains(const Graph &graph, Recipes &recipes);

} // namespace ringsmith::logic
