// The cyclic number-theoretic transform, as passes of up to four stages on 16 words in registers.
//
// Before each stage, block b of a plane is the polynomial modulo X^length - roots[b]^2. The stage
// splits it into blocks 2b and 2b + 1, modulo X^(length / 2) -+ roots[b].
#pragma once

#include "runtime/schemes/gentry_halevi/bigint/Views.h"

namespace ringsmith::bigint {

inline constexpr uint32_t kPassStages = 4;
inline constexpr uint32_t kPassWords = 1 << kPassStages;

/// Its grid has an x for every 16 words of a plane, and a y for each plane of the batch.
struct Pass {
  Fields fields;
  const ShoupFactor *roots; ///< Half a plane for each prime; their inverses, for an inverse pass.
  Spectra to;
  uint32_t logGap; ///< The logarithm of the distance between the words of one thread.
  uint32_t stages; ///< The pass with the widest gap may have fewer than four.

  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t wordOf(uint32_t x, uint32_t k) const {
    return ((x >> logGap << kPassStages | k) << logGap) + (x & ((1U << logGap) - 1));
  }

  /// Neighbouring lanes share their roots if there is a gap, since that is at least `kMostLanes`.
  template <bool Inverse, bool HasGap, uint32_t Lanes>
  RINGSMITH_HOST_DEVICE void butterflies(Word (*values)[Lanes], uint32_t x, uint32_t prime) const {
    const Word q = fields[prime].prime.value;
    const ShoupFactor *table = roots + (size_t{prime} << (to.logSize - 1));
    RINGSMITH_BIGINT_UNROLL
    for (uint32_t step = 0; step < kPassStages; ++step) {
      const uint32_t stage = Inverse ? kPassStages - 1 - step : step;
      const uint32_t half = kPassWords / 2 >> stage;
      if (stage >= stages)
        continue;
      const ShoupFactor *first = table + (x >> logGap << stage);
      RINGSMITH_BIGINT_LANES
      for (size_t lane = 0; lane < Lanes; ++lane) {
        RINGSMITH_BIGINT_UNROLL
        for (uint32_t pair = 0; pair < kPassWords / 2; ++pair) {
          const uint32_t low = pair / half * 2 * half + pair % half;
          const ShoupFactor root = first[(HasGap ? 0 : lane << stage) + pair / half];
          const Word a = values[low][lane], high = values[low + half][lane];
          const Word b = Inverse ? high : mulMod(high, root, q);
          values[low][lane] = addMod(a, b, q);
          values[low + half][lane] = Inverse ? mulMod(a - b + q, root, q) : subMod(a, b, q);
        }
      }
    }
  }

  template <uint32_t Lanes>
  RINGSMITH_HOST_DEVICE void scatter(Word (*values)[Lanes], uint32_t x, Word *plane) const {
    RINGSMITH_BIGINT_UNROLL
    for (uint32_t k = 0; k < kPassWords; ++k) {
      RINGSMITH_BIGINT_LANES
      for (size_t lane = 0; lane < Lanes; ++lane)
        plane[wordOf(x, k) + lane] = values[k][lane];
    }
  }

  /// The pass without a gap, on a copy of the words of some lanes, which it then stores.
  template <bool Inverse, uint32_t Lanes>
  RINGSMITH_HOST_DEVICE void finishRuns(Word *runs, uint32_t x, uint32_t y) const {
    Word values[kPassWords][Lanes];
    RINGSMITH_BIGINT_LANES
    for (size_t lane = 0; lane < Lanes; ++lane) {
      RINGSMITH_BIGINT_UNROLL
      for (uint32_t k = 0; k < kPassWords; ++k)
        values[k][lane] = runs[lane * kPassWords + k];
    }
    butterflies<Inverse, false>(values, x, y % kPlanes);
    RINGSMITH_BIGINT_LANES
    for (size_t lane = 0; lane < Lanes; ++lane) {
      RINGSMITH_BIGINT_UNROLL
      for (uint32_t k = 0; k < kPassWords; ++k)
        runs[lane * kPassWords + k] = values[k][lane];
    }
    storeQuads<Lanes * kPassWords>(runs, to.plane(y / kPlanes, y % kPlanes) + x * kPassWords);
  }
};

/// The first forward pass, which reads the numbers themselves.
struct OpeningPass {
  Pass pass;
  Numbers from;

  template <uint32_t Lanes>
  RINGSMITH_HOST_DEVICE void lanes(uint32_t x, uint32_t y) const {
    const uint32_t item = y / kPlanes, prime = y % kPlanes;
    const Field field = pass.fields[prime];
    Word values[kPassWords][Lanes];
    RINGSMITH_BIGINT_UNROLL
    for (uint32_t k = 0; k < kPassWords; ++k) {
      from.readSeveral<Lanes>(item, pass.wordOf(x, k), values[k]);
      RINGSMITH_BIGINT_LANES
      for (size_t lane = 0; lane < Lanes; ++lane)
        values[k][lane] = mulMod(values[k][lane], field.one, field.prime.value);
    }
    pass.butterflies<false, true>(values, x, prime);
    pass.scatter(values, x, pass.to.plane(item, prime));
  }
  RINGSMITH_HOST_DEVICE void operator()(uint32_t x, uint32_t y) const { lanes<1>(x, y); }
};

/// A pass in place, with a gap.
template <bool Inverse>
struct SpreadPass {
  Pass pass;

  template <uint32_t Lanes>
  RINGSMITH_HOST_DEVICE void lanes(uint32_t x, uint32_t y) const {
    Word *plane = pass.to.plane(y / kPlanes, y % kPlanes);
    Word values[kPassWords][Lanes];
    RINGSMITH_BIGINT_UNROLL
    for (uint32_t k = 0; k < kPassWords; ++k) {
      RINGSMITH_BIGINT_LANES
      for (size_t lane = 0; lane < Lanes; ++lane)
        values[k][lane] = plane[pass.wordOf(x, k) + lane];
    }
    pass.butterflies<Inverse, true>(values, x, y % kPlanes);
    pass.scatter(values, x, plane);
  }
  RINGSMITH_HOST_DEVICE void operator()(uint32_t x, uint32_t y) const { lanes<1>(x, y); }
};

/// The last forward pass, whose words are neighbours.
struct ClosingPass {
  Pass pass;

  template <uint32_t Lanes>
  RINGSMITH_HOST_DEVICE void lanes(uint32_t x, uint32_t y) const {
    Word runs[Lanes * kPassWords];
    loadQuads<Lanes * kPassWords>(pass.to.plane(y / kPlanes, y % kPlanes) + x * kPassWords, runs);
    pass.finishRuns<false, Lanes>(runs, x, y);
  }
  RINGSMITH_HOST_DEVICE void operator()(uint32_t x, uint32_t y) const { lanes<1>(x, y); }
};

/// The first inverse pass, of `lhs`, or of its product with `rhs` if there is one.
struct ProductPass {
  Pass pass;
  Spectra lhs;
  Spectra rhs;

  template <uint32_t Lanes>
  RINGSMITH_HOST_DEVICE void lanes(uint32_t x, uint32_t y) const {
    constexpr uint32_t kWords = Lanes * kPassWords;
    const uint32_t item = y / kPlanes, prime = y % kPlanes;
    const Modulus q = pass.fields[prime].prime;
    Word runs[kWords];
    loadQuads<kWords>(lhs.plane(item, prime) + x * kPassWords, runs);
    if (rhs.data != nullptr) {
      Word factors[kWords];
      loadQuads<kWords>(rhs.plane(item, prime) + x * kPassWords, factors);
      RINGSMITH_BIGINT_LANES
      for (size_t k = 0; k < kWords; ++k)
        runs[k] = montgomeryReduce(DoubleWord{runs[k]} * factors[k], q);
    }
    pass.finishRuns<true, Lanes>(runs, x, y);
  }
  RINGSMITH_HOST_DEVICE void operator()(uint32_t x, uint32_t y) const { lanes<1>(x, y); }
};

/// After the inverse passes, turns the three residues of coefficient x of item y into its three
/// words, in place (Garner).
struct JoinResidues {
  Spectra planes;
  std::array<ShoupFactor, kPlanes> unscale; ///< 1 / (size 2^32)
  ShoupFactor firstOverSecond;              ///< 1 / p0 modulo p1
  ShoupFactor firstOverThird;               ///< 1 / p0 modulo p2
  ShoupFactor secondOverThird;              ///< 1 / p1 modulo p2

  template <uint32_t Lanes>
  RINGSMITH_HOST_DEVICE void lanes(uint32_t x, uint32_t y) const {
    RINGSMITH_BIGINT_LANES
    for (size_t lane = 0; lane < Lanes; ++lane)
      join(planes.plane(y, 0)[x + lane], planes.plane(y, 1)[x + lane],
           planes.plane(y, 2)[x + lane]);
  }
  RINGSMITH_HOST_DEVICE void operator()(uint32_t x, uint32_t y) const { lanes<1>(x, y); }

  RINGSMITH_HOST_DEVICE void join(Word &low, Word &middle, Word &high) const {
    constexpr Word p0 = kPrimes[0], p1 = kPrimes[1], p2 = kPrimes[2]; // Within a factor of 2.
    const Word a = mulMod(low, unscale[0], p0);
    const Word b =
        mulMod(mulMod(middle, unscale[1], p1) + p1 - reduceOnce(a, p1), firstOverSecond, p1);
    const Word rest =
        mulMod(mulMod(high, unscale[2], p2) + p2 - reduceOnce(a, p2), firstOverThird, p2);
    const Word c = mulMod(rest + p2 - reduceOnce(b, p2), secondOverThird, p2);

    const DoubleWord upper = DoubleWord{c} * p1 + b; // The coefficient is a + p0 upper.
    const DoubleWord bottom = DoubleWord{static_cast<Word>(upper)} * p0 + a;
    const DoubleWord top = (upper >> kWordBits) * p0 + (bottom >> kWordBits);
    low = static_cast<Word>(bottom);
    middle = static_cast<Word>(top);
    high = static_cast<Word>(top >> kWordBits);
  }
};

} // namespace ringsmith::bigint
