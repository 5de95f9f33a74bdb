// Functions of up to six variables, as truth tables of one word.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace ringsmith::logic {

using Table = uint64_t;

inline constexpr unsigned kMaxLeaves = 6;
inline constexpr Table kTrue = ~Table{0};
inline constexpr std::array<Table, kMaxLeaves> kVariables = {
    0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
    0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};

/// Negates `table` if the lowest bit of `sign` is set.
constexpr Table withSign(Table table, uint64_t sign) { return table ^ (0 - (sign & 1)); }

constexpr Table cofactor(Table table, unsigned variable, bool value) {
  const Table half = table & (value ? kVariables[variable] : ~kVariables[variable]);
  return half | (value ? half >> (1U << variable) : half << (1U << variable));
}

/// Where the function changes with the variable.
constexpr Table derivative(Table table, unsigned variable) {
  return cofactor(table, variable, false) ^ cofactor(table, variable, true);
}

/// Requires low <= high.
constexpr Table swapVariables(Table table, unsigned low, unsigned high) {
  const unsigned shift = (1U << high) - (1U << low);
  const Table moved = (table ^ table >> shift) & kVariables[low] & ~kVariables[high];
  return table ^ moved ^ moved << shift;
}

/// The algebraic normal form: bit m tells whether it has the product of the variables in m.
constexpr uint64_t monomials(Table table) {
  for (unsigned variable = 0; variable < kMaxLeaves; ++variable)
    table ^= (table & ~kVariables[variable]) << (1U << variable);
  return table;
}

constexpr bool isAffine(Table table) {
  constexpr uint64_t kDegreeAtMostOne = 0x100010117;
  return (monomials(table) & ~kDegreeAtMostOne) == 0;
}

/// When the variables arrive. One of depth d weighs 2^d, and by Kraft's inequality factors can be
/// multiplied within depth D just if their weights add up to at most 2^D. Depths count from `base`,
/// and anything earlier is rounded up to it.
struct Arrivals {
  static constexpr uint32_t kSpread = 3;

  uint32_t base = 0;
  std::array<uint8_t, kMaxLeaves> depths{};

  [[nodiscard]] unsigned weight(unsigned variable) const { return 1U << depths[variable]; }

  /// The weight of the heaviest monomial, which decides the least depth of the function.
  [[nodiscard]] unsigned weigh(Table table) const {
    unsigned heaviest = 0;
    for (uint64_t rest = monomials(table); rest != 0;) {
      uint64_t divisors = kTrue;
      unsigned sum = 0;
      const unsigned monomial = std::bit_width(rest) - 1;
      for (unsigned variable = 0; variable < kMaxLeaves; ++variable) {
        const unsigned has = monomial >> variable & 1;
        sum += has << depths[variable];
        divisors &= ~kVariables[variable] | withSign(0, has);
      }
      heaviest = std::max(heaviest, sum);
      rest &= ~divisors;
    }
    return heaviest;
  }
};

constexpr unsigned depthForWeight(unsigned weight) {
  return weight < 2 ? 0 : std::bit_width(weight - 1);
}

} // namespace ringsmith::logic
