// Barrett reduction modulo Phi_m, for an odd m, written once for host and device.
//
// With n the dimension, the quotient of p by Phi_m, read backwards, is the top of p, read
// backwards, times the power series 1 / Phi_m. The remainder is p - quotient * Phi_m, modulo X^n.
//
// Neither product takes a transform, because Phi_m is a ratio of binomials. For example,
//
//   Phi_15 = (1 - X)(1 - X^15) / ((1 - X^3)(1 - X^5)).
//
// A product with 1 - X^d is a shifted difference, and a division by it a running sum with stride d.
// So there are only additions, and no table for any prime.
#pragma once

#include "runtime/common/params/Ring.h"
#include "runtime/ring/Modular.h"

namespace ringsmith {

struct Barrett {
  /// An odd m that a ring allows has at most five distinct prime factors.
  static constexpr uint32_t kMaxBinomials = 16;

  uint32_t index;
  uint32_t dimension;
  uint32_t unitWords;
  uint32_t binomials; ///< On each side of the ratio, which has a 1 - X^d for each d of these two.
  uint32_t numerator[kMaxBinomials];   // NOLINT(modernize-avoid-c-arrays): for device code.
  uint32_t denominator[kMaxBinomials]; // NOLINT(modernize-avoid-c-arrays)
};

/// Moebius inversion of X^m - 1 = the product of Phi_d over the divisors d of m.
inline Barrett makeBarrett(const Ring &ring) {
  const std::vector<uint32_t> primes = ring.primeFactors();
  Barrett plan{ring.index(), ring.dimension(), static_cast<uint32_t>(ring.unitWords()), 1, {}, {}};
  plan.numerator[0] = ring.index();
  plan.denominator[0] = ring.index() / primes[0];
  for (size_t next = 1; next < primes.size(); ++next, plan.binomials *= 2)
    for (uint32_t k = 0; k < plan.binomials; ++k) {
      plan.numerator[plan.binomials + k] = plan.denominator[k] / primes[next];
      plan.denominator[plan.binomials + k] = plan.numerator[k] / primes[next];
    }
  return plan;
}

/// A power series modulo q and X^length, which moves between two buffers.
///
/// A `Team` is the threads that share one limb. `forEach(count, body)` calls body(i) for each
/// i < count in any order, and gives the same i to the same thread each time. `sync` waits for all
/// of them. A running sum has at least `kWidth` independent columns.
template <typename Team>
struct PowerSeries {
  Word *values;
  Word *spare;
  size_t length;
  Word q;

  RINGSMITH_HOST_DEVICE void takeSpare() {
    Team::sync();
    Word *const written = spare;
    spare = values;
    values = written;
  }

  /// Multiplies by 1 + X^d, or by 1 - X^d.
  template <bool Plus>
  RINGSMITH_HOST_DEVICE void multiply(size_t d) {
    if (d >= length)
      return;
    const Word *from = values;
    Team::forEach(d, [from, to = spare](size_t i) { to[i] = from[i]; });
    Team::forEach(length - d, [from, d, to = spare, q = q](size_t i) {
      to[d + i] = Plus ? addMod(from[d + i], from[i], q) : subMod(from[d + i], from[i], q);
    });
    takeSpare();
  }

  /// Divides by 1 - X^d, which is (1 - X^2d) / (1 + X^d).
  RINGSMITH_HOST_DEVICE void divide(size_t d) {
    for (; d < Team::kWidth; d *= 2)
      multiply<true>(d);
    for (size_t first = d; first < length; first += d)
      Team::forEach(d < length - first ? d : length - first,
                    [from = values + first - d, to = values + first, q = q](size_t i) {
                      to[i] = addMod(to[i], from[i], q);
                    });
    Team::sync();
  }

  RINGSMITH_HOST_DEVICE void scale(const uint32_t *over, const uint32_t *under, uint32_t count) {
    for (uint32_t k = 0; k < count; ++k) {
      multiply<false>(over[k]);
      divide(under[k]);
    }
  }

  /// Reads the series backwards, and then cuts it to `newLength` or pads it with zeros.
  RINGSMITH_HOST_DEVICE void reverse(size_t newLength) {
    const size_t kept = length < newLength ? length : newLength;
    Team::forEach(kept,
                  [last = values + length - 1, to = spare](size_t i) { to[i] = *(last - i); });
    Team::forEach(newLength - kept, [to = spare + kept](size_t i) { to[i] = 0; });
    length = newLength;
    takeSpare();
  }
};

/// Reduces one limb, of two units of words in [0, 2q) and of degree below 2m, to a unit in
/// coefficient form. Overwrites `poly` and a unit of `spare`. `to` may be either of those.
template <typename Team>
RINGSMITH_HOST_DEVICE void reduceByBarrett(const Barrett &plan, Word q, Word *poly, Word *spare,
                                           Word *to) {
  const size_t m = plan.index;
  const size_t n = plan.dimension;
  const size_t unit = plan.unitWords;
  Team::forEach(m < unit ? m : 2 * unit - m, // X^m is 1.
                [=](size_t i) { poly[i] = reduceOnce(poly[i] + poly[m + i], 2 * q); });
  Team::sync();
  Team::forEach(m - n, [=](size_t i) { spare[i] = reduceOnce(poly[m - 1 - i], q); });
  Team::sync();

  PowerSeries<Team> series{spare, poly + unit, m - n, q};
  series.scale(plan.denominator, plan.numerator, plan.binomials);
  series.reverse(n);
  series.scale(plan.numerator, plan.denominator, plan.binomials);

  const Word *multiple = series.values;
  Team::forEach(n, [=](size_t i) { to[i] = subMod(reduceOnce(poly[i], q), multiple[i], q); });
  Team::forEach(unit - n, [=](size_t i) { to[n + i] = 0; });
  Team::sync();
}

} // namespace ringsmith
