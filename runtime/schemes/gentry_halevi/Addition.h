// Grade-school addition of encrypted numbers, of which only the top bit is wanted.
//
// Let N be the sum of a column and of the carry into it. Modulo 2, (1 + x)^N is the product of
// 1 + bit x over the column, times the same power of the carry. Its even coefficients are those of
// (1 + x)^(N / 2), the next carry, and its coefficient of x is the column's digit.
//
// A carry in this form never multiplies a bit by itself, as a carry in binary would.
#pragma once

#include <cstdint>
#include <vector>

namespace ringsmith::gentry_halevi {

/// Sums of products of *values*. Value 0 is the constant 1, the bits follow number by number and
/// lowest first, and then come the sums in order. The last is the result.
struct Addition {
  /// Sums that read only earlier rounds.
  struct Round {
    uint32_t first;
    uint32_t count;
  };

  /// For at least 2 numbers of at least 2 bits, whose sum is taken modulo 2^bits.
  Addition(uint32_t numbers, uint32_t bits);

  [[nodiscard]] uint32_t sums() const { return rounds.back().first + rounds.back().count; }

  uint32_t firstSumValue;
  std::vector<Round> rounds;
  /// Sum i has the pairs of values from table[i] up to table[i + 1].
  std::vector<uint32_t> table;
};

} // namespace ringsmith::gentry_halevi
