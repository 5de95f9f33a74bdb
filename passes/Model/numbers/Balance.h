#pragma once

#include "passes/Model/numbers/Traced.h"

namespace ringsmith::numbers {

/// Rebuilds each chain of products with one use as a tree, if that is shallower. Takes and gives
/// proven ranges, and gives up if the new order makes those of the outputs much wider.
TracedFormula balanceProducts(const TracedFormula &formula, const std::vector<bool> &secretInputs);

} // namespace ringsmith::numbers
