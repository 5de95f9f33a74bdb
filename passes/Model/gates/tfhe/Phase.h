// Writes boolean functions as tables of one weighted sum of their variables.
//
// The majority and the parity of a, b and c both depend on a + b + c alone, so the weights 1, 1, 1
// and two tables of four entries make a full adder. The sums must fit half of the torus, as a table
// has the opposite values on the other half. A variable that only flips the results may instead
// have the weight of half a turn, which takes no room but much noise.
#pragma once

#include "passes/Model/gates/tfhe/TruthTable.h"

#include <optional>
#include <span>

namespace ringsmith::gates {

inline constexpr unsigned kMaxResults = 4;

/// As `rs_gates` takes it.
struct Phase {
  std::array<int32_t, kMaxLeaves> weights{};
  int32_t offset = 0;
  std::array<int32_t, kMaxResults> tables{};
  uint32_t marginHalfCells = 0; ///< At least, from any sum to a change in a table.

  [[nodiscard]] double norm2() const;
};

/// A greedy search for small weights, which are then spread out over the cells. With
/// `flipByHalves`, the variables that only flip the results get half a turn.
std::optional<Phase> findPhase(std::span<const TruthTable> functions, unsigned variables,
                               uint32_t cells, bool flipByHalves);

} // namespace ringsmith::gates
