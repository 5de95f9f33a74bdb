#pragma once

#include "runtime/common/params/Primes.h"

#include <bit>
#include <optional>
#include <set>
#include <span>
#include <vector>

namespace ringsmith {

/// The primes of one NTT size that are not yet taken.
class PrimePool {
public:
  explicit PrimePool(std::span<const Prime> primes)
      : unused(primes.begin(), primes.end()),
        mostBits(unused.empty() ? 1 : std::bit_width(*unused.rbegin())) {}

  /// A chain that is already fixed: `take` gives its last primes, as few as will do.
  static PrimePool inOrder(std::span<const Prime> chain) {
    PrimePool pool({});
    pool.fixed.emplace(chain.begin(), chain.end());
    return pool;
  }
  [[nodiscard]] bool isFixed() const { return fixed.has_value(); }

  /// No prime has more.
  [[nodiscard]] unsigned primeBits() const { return mostBits; }

  /// The fewest primes, and then the smallest, whose product is at least 2^bits. Empty if the pool
  /// runs out.
  std::vector<Prime> take(double bits);
  /// The primes for the lowest level, which in a fixed chain has all that are left.
  std::vector<Prime> takeLowest(double bits);
  /// The largest primes, as many as fit in `bits` and `count`.
  [[nodiscard]] std::vector<Prime> largest(double bits, size_t count) const;
  void remove(Prime prime) { unused.erase(prime); }

private:
  std::set<Prime> unused;
  unsigned mostBits;
  std::optional<std::vector<Prime>> fixed;
};

} // namespace ringsmith
