// Covers a circuit with cuts and rebuilds each from a recipe: for least depth on the critical
// paths, and for least cost elsewhere. This also turns AND/OR forms of XOR back into XORs.
#pragma once

#include "passes/Model/logic/Recipes.h"

namespace ringsmith::logic {

struct BalanceOptions {
  /// Any depth up to this will do. If it cannot be met, the least that can be takes its place.
  uint32_t depth = 0;
  /// Makes every node as early as it can be, whatever the cost, to open the way for later passes.
  bool isEager = false;
  unsigned leaves = kMaxLeaves;
  unsigned cutsPerNode = 12;
};

Graph balance(const Graph &graph, Recipes &recipes, const BalanceOptions &options);

} // namespace ringsmith::logic
