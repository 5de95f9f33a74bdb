// Functions of up to seven variables. One of fewer does not depend on the rest.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace ringsmith::gates {

using TruthTable = unsigned __int128;

inline constexpr unsigned kMaxLeaves = 7;

inline constexpr std::array<TruthTable, kMaxLeaves> kVariables = [] {
  std::array<TruthTable, kMaxLeaves> variables{};
  for (unsigned row = 0; row < 1U << kMaxLeaves; ++row)
    for (unsigned variable = 0; variable < kMaxLeaves; ++variable)
      variables[variable] |= TruthTable{row >> variable & 1} << row;
  return variables;
}();

constexpr TruthTable cofactor(TruthTable table, unsigned variable, bool value) {
  const TruthTable half = table & (value ? kVariables[variable] : ~kVariables[variable]);
  return half | (value ? half >> (1U << variable) : half << (1U << variable));
}

/// Where the function changes with the variable.
constexpr TruthTable derivative(TruthTable table, unsigned variable) {
  return cofactor(table, variable, false) ^ cofactor(table, variable, true);
}

/// Requires low <= high.
constexpr TruthTable swapVariables(TruthTable table, unsigned low, unsigned high) {
  const unsigned shift = (1U << high) - (1U << low);
  const TruthTable moved = (table ^ table >> shift) & kVariables[low] & ~kVariables[high];
  return table ^ moved ^ moved << shift;
}

constexpr int countOnes(TruthTable table) {
  return std::popcount(static_cast<uint64_t>(table)) +
         std::popcount(static_cast<uint64_t>(table >> 64));
}

} // namespace ringsmith::gates
