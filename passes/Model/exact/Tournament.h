// The greatest value in any row of one batch, in a ring of numbers.
//
// In a round of k, each slot takes the best of the k candidates that lie a stride apart from it. It
// compares the first with each other, and finds the remaining pairs in other slots. A round costs
// k - 1 comparisons and one comparison's depth, so a greater k trades work for depth.
#pragma once

#include "passes/Model/exact/NumberArithmetic.h"

namespace ringsmith::exact {

struct Winner {
  Values value;
  Values row; ///< The first that has the value.
};

/// `bits` are those of an unsigned number in each row, and k is about 2^arityBits.
Winner holdTournament(NumberArithmetic &arithmetic, Values bits, uint64_t maxRows,
                      uint32_t arityBits);

} // namespace ringsmith::exact
