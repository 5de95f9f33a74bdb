// The negacyclic NTT of 64-bit words, written once for host and device.
//
// Read a limb as a matrix whose rows have 2,048 words. A transform is a pass down the columns, for
// all but the last 11 layers, and one along the rows. Either pass works on *tiles* of 2,048 words:
// a row, or a few whole columns side by side. So its layers always split on the highest bits of a
// position in the tile. No branch or address depends on a word.
#pragma once

#include "runtime/ring/Backend.h"
#include "runtime/ring/CompactTwiddles.h"

namespace ringsmith::wide {

/// Addresses travel in a kernel's parameters, which bounds the polynomials of one job.
inline constexpr uint32_t kMaxPolys = 64;

/// One tile of one pass. Each of `kThreads` threads loads, takes every step, and stores. All must
/// finish one of these before any starts the next. They share `kHeldWords` words.
struct Tile {
  static constexpr uint32_t kLogWords = 11;
  static constexpr uint32_t kStepLayers = 3;
  static constexpr uint32_t kValues = 1U << kStepLayers; ///< The values of one thread.
  static constexpr uint32_t kLogThreads = kLogWords - kStepLayers;
  static constexpr uint32_t kThreads = 1U << kLogThreads;
  static constexpr uint32_t kHeldWords = kThreads * kValues / 16 * 17;

  const Word *from; ///< This and the next point at the tile's first word, and may be the same.
  Word *to;
  uint32_t logWidth; ///< So many words are consecutive in the limb.
  uint32_t layers;
  uint32_t root; ///< Block b of the tile's layer l takes twiddle 2^l root + b.
  Modulus prime;
  const ShoupFactor *twiddles;
  const ShoupFactor *scale; ///< Multiplies the result, unless it is null.
  bool hasCompactTwiddles;
  bool isInverse;

  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t steps() const {
    return (layers + kStepLayers - 1) / kStepLayers;
  }

  RINGSMITH_HOST_DEVICE void load(uint32_t thread, Word *held) const {
    for (uint32_t k = 0; k < kValues; ++k)
      held[padded(k * kThreads + thread)] = from[inLimb(k * kThreads + thread)];
  }

  RINGSMITH_HOST_DEVICE void step(uint32_t number, uint32_t thread, Word *held) const {
    // A step spans three layers, of which it leaves out those of another step or pass.
    const uint32_t wanted = kStepLayers * (isInverse ? steps() - 1 - number : number);
    const uint32_t first = wanted < kLogThreads ? wanted : kLogThreads;
    const uint32_t logStride = kLogThreads - first;
    const uint32_t block = thread >> logStride;
    const uint32_t start = (block << (logStride + kStepLayers)) + thread % (1U << logStride);
    Word values[kValues]; // NOLINT(modernize-avoid-c-arrays): for device code.
    for (uint32_t k = 0; k < kValues; ++k)
      values[k] = held[padded(start + (k << logStride))];
    if (isInverse)
      apply<true>(wanted - first, layers - first, (root << first) + block, values);
    else
      apply<false>(wanted - first, layers - first, (root << first) + block, values);
    for (uint32_t k = 0; k < kValues; ++k)
      held[padded(start + (k << logStride))] = values[k];
  }

  /// Leaves words in [0, q).
  RINGSMITH_HOST_DEVICE void store(uint32_t thread, const Word *held) const {
    const Word q = prime.value;
    for (uint32_t k = 0; k < kValues; ++k) {
      const Word value = held[padded(k * kThreads + thread)];
      to[inLimb(k * kThreads + thread)] =
          reduceOnce(scale != nullptr ? mulModLazy(value, *scale, q) : reduceOnce(value, 2 * q), q);
    }
  }

  /// A gap after every 16 words spreads threads with short strides over the banks of a GPU.
  RINGSMITH_HOST_DEVICE static uint32_t padded(uint32_t position) {
    return position + position / 16;
  }
  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t inLimb(uint32_t position) const {
    return (position >> logWidth << kLogWords) + position % (1U << logWidth);
  }

  /// The layers from `begin` up to `end` of the three on a thread's values.
  template <bool Inverse, uint32_t Done = 0>
  RINGSMITH_HOST_DEVICE void apply(uint32_t begin, uint32_t end, uint32_t twiddle,
                                   Word *values) const {
    constexpr uint32_t depth = Inverse ? kStepLayers - 1 - Done : Done;
    constexpr uint32_t half = kValues >> (depth + 1);
    if (begin <= depth && depth < end)
      for (uint32_t part = 0; part < 1U << depth; ++part) {
        const uint32_t index = (twiddle << depth) + part;
        const ShoupFactor w =
            hasCompactTwiddles ? expandTwiddle(twiddles, index, prime) : twiddles[index];
        for (uint32_t k = 2 * half * part; k < 2 * half * part + half; ++k)
          butterfly<Inverse>(w, values[k], values[k + half]);
      }
    if constexpr (Done + 1 < kStepLayers)
      apply<Inverse, Done + 1>(begin, end, twiddle, values);
  }

  /// Harvey's. Values stay in [0, 4q) forwards, and in [0, 2q) backwards.
  template <bool Inverse>
  RINGSMITH_HOST_DEVICE void butterfly(ShoupFactor w, Word &low, Word &high) const {
    const Word twice = 2 * prime.value;
    if constexpr (Inverse) {
      const Word difference = low - high + twice;
      low = reduceOnce(low + high, twice);
      high = mulModLazy(difference, w, prime.value);
    } else {
      const Word reduced = reduceOnce(low, twice);
      const Word product = mulModLazy(high, w, prime.value);
      low = reduced + product;
      high = reduced - product + twice;
    }
  }
};

/// One pass over every limb of some polynomials. No tile reads what another writes.
struct TransformPass {
  LimbPrimes primes;
  const ShoupFactor *twiddles; ///< The twiddles of this direction, laid out for all the primes.
  const ShoupFactor *scales;   ///< Null, or laid out likewise.
  uint32_t twiddleEntries;     ///< The twiddles of one prime.
  uint32_t logRows;
  uint32_t count;
  bool hasCompactTwiddles;
  bool isInverse;
  bool takesColumns;
  PolyMove polys[kMaxPolys]; // NOLINT(modernize-avoid-c-arrays): for device code.

  [[nodiscard]] uint32_t tiles() const { return primes.basis.limbs() * count << logRows; }

  /// All polynomials go through one prime before the next, while its twiddles are in the cache.
  [[nodiscard]] RINGSMITH_HOST_DEVICE Tile tile(uint32_t index) const {
    const uint32_t part = index % (1U << logRows);
    const PolyMove &poly = polys[(index >> logRows) % count];
    const size_t limb = (index >> logRows) / count;
    const uint32_t logWidth = takesColumns ? Tile::kLogWords - logRows : Tile::kLogWords;
    const size_t start = (limb << (logRows + Tile::kLogWords)) + (size_t{part} << logWidth);
    return {.from = poly.from + start,
            .to = poly.to + start,
            .logWidth = logWidth,
            .layers = takesColumns ? logRows : Tile::kLogWords,
            .root = takesColumns ? 1 : (1U << logRows) + part,
            .prime = primes[limb],
            .twiddles = twiddles + primes.position(limb) * twiddleEntries,
            .scale = scales != nullptr ? scales + primes.position(limb) : nullptr,
            .hasCompactTwiddles = hasCompactTwiddles,
            .isInverse = isInverse};
  }
};

} // namespace ringsmith::wide
