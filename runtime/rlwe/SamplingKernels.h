// The kernels that sample, and that make keys of the samples. No branch or address depends on a
// secret.
//
// A "small" polynomial is signed words: m of them modulo X^m - 1 on a padded ring, and otherwise
// the coefficients.
#pragma once

#include "runtime/device/Grid.h"
#include "runtime/ring/Automorphism.h"
#include "runtime/ring/LimbPrimes.h"
#include "runtime/rlwe/Random.h"

#include <algorithm>

namespace ringsmith {

/// A column for each block of a ChaCha20 stream, from its start.
struct Keystream {
  ChaChaKey key;
  uint64_t nonce;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t block) const {
    chaChaBlock(key, nonce, block, to + block * kChaChaBlockWords);
  }
  /// Draws the same words, from libsodium.
  void runOnCpu(size_t row, ColumnRange blocks) const;
};

/// A small polynomial, uniform in {-1, 0, 1} up to a bias of 2^-64.
struct SampleTernary {
  static constexpr uint32_t kRandomWords = 2 / kWordParts;
  const Word *random;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    const uint64_t carry = uint64_t{partOf(random, 2 * i)} * 3 >> 32;
    to[i] = static_cast<Word>((uint64_t{partOf(random, 2 * i + 1)} * 3 + carry) >> 32) - 1;
  }
};

/// A small polynomial of a discrete Gaussian: a weighted sum of narrow Gaussians, each found by a
/// full scan of one cumulative table. See `ErrorTable`.
template <uint32_t kTerms>
struct SampleGaussian {
  static constexpr uint32_t kRandomWords = 2 * kTerms / kWordParts;
  const Word *random;
  const int64_t *thresholds; ///< Entry k is 2^63 times the probability that |x| <= k.
  uint32_t thresholdCount;
  Word weights[kTerms]; // NOLINT(modernize-avoid-c-arrays): for device code.
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    const Word *words = random + i * kRandomWords;
    int64_t draws[kTerms];           // NOLINT(modernize-avoid-c-arrays)
    int64_t magnitudes[kTerms] = {}; // NOLINT(modernize-avoid-c-arrays)
    for (size_t term = 0; term < kTerms; ++term)
      draws[term] = static_cast<int64_t>(uint64_t{partOf(words, 2 * term)} << 31 |
                                         partOf(words, 2 * term + 1) >> 1);
    for (uint32_t k = 0; k < thresholdCount; ++k)
      for (size_t term = 0; term < kTerms; ++term)
        magnitudes[term] += draws[term] > thresholds[k] ? 1 : 0;
    Word sum = 0;
    for (size_t term = 0; term < kTerms; ++term) {
      const Word sign = 1 - 2 * Word{partOf(words, 2 * term + 1) & 1};
      sum += sign * weights[term] * static_cast<Word>(magnitudes[term]);
    }
    to[i] = sum;
  }
};

using SampleNarrowError = SampleGaussian<1>;
using SampleWideError = SampleGaussian<4>;

/// The terms that make a decomposition ring's error spherical. Each polynomial has one for each
/// column, then one for each row, then one for all its coefficients.
struct SampleLineErrors {
  SampleWideError ofColumns;
  SampleWideError ofRows;
  SampleWideError ofAll;
  uint32_t columns;
  uint32_t lines; ///< The lines of each polynomial.

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    const uint32_t line = static_cast<uint32_t>(i) % lines;
    const SampleWideError sample = line < columns ? ofColumns : line + 1 < lines ? ofRows : ofAll;
    sample(0, i);
  }
};

/// Adds those to small polynomials. The grid has a row for each of their rows.
struct AddLineErrors {
  uint32_t columns;
  uint32_t rows;
  const Word *lines;
  Word *small;

  RINGSMITH_HOST_DEVICE void operator()(size_t index, size_t column) const {
    const auto row = static_cast<uint32_t>(index);
    const Word *own = lines + size_t{row / rows} * (columns + rows + 1);
    small[index * columns + column] +=
        own[column] + own[columns + row % rows] + own[columns + rows];
  }
};

/// A uniform polynomial in coefficient form, a row for each limb: three random words a coefficient.
struct SampleUniform {
  static constexpr uint32_t kRandomWords = 3;
  LimbPrimes primes;
  uint32_t dimension;
  uint32_t unitWords;
  const Word *random;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const Modulus q = primes[limb];
    Word value = 0;
    for (size_t part = 0; part < kRandomWords; ++part)
      value = montgomeryReduce(
          DoubleWord{value} + random[(limb * kRandomWords + part) * unitWords + i], q);
    to[limb * unitWords + i] = static_cast<uint32_t>(i) < dimension ? value : 0;
  }
};

#if RINGSMITH_WORD_BITS == 32
/// `Keystream` and `SampleUniform` in one, for a public seed: a column for each block's worth of
/// coefficients. Keys and inputs take far more of these than of secret streams.
struct ExpandUniform {
  ChaChaKey key;
  LimbPrimes primes;
  uint32_t dimension;
  uint32_t unitWords;
  Word *to;

  // NOLINTBEGIN(modernize-avoid-c-arrays): for device code.
  template <size_t kBlocks>
  RINGSMITH_HOST_DEVICE void expand(size_t limb, size_t block) const {
    constexpr uint32_t kWords = kBlocks * kChaChaBlockWords;
    struct alignas(16) Words { // So that a GPU stores four at a time.
      Word at[kWords];
    };
    const Modulus q = primes[limb];
    Words values{};
    for (size_t part = 0; part < SampleUniform::kRandomWords; ++part) {
      Word random[kWords];
      const size_t unit = limb * SampleUniform::kRandomWords + part;
      chaChaBlock<kBlocks>(key, 0, unit * (unitWords / kChaChaBlockWords) + block, random);
      for (uint32_t i = 0; i < kWords; ++i)
        values.at[i] = montgomeryReduce(DoubleWord{values.at[i]} + random[i], q);
    }
    const auto first = static_cast<uint32_t>(block * kChaChaBlockWords);
    for (uint32_t i = 0; i < kWords; ++i)
      values.at[i] = first + i < dimension ? values.at[i] : 0;
#ifdef __CUDA_ARCH__
    *reinterpret_cast<Words *>(to + limb * unitWords + first) = values;
#else
    std::copy_n(values.at, kWords, to + limb * unitWords + first);
#endif
  }
  // NOLINTEND(modernize-avoid-c-arrays)

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t block) const { expand<1>(limb, block); }
  void runColumns(size_t limb, ColumnRange blocks) const {
    constexpr size_t kLanes = 16;
    size_t block = blocks.begin;
    for (; block + kLanes <= blocks.end; block += kLanes)
      expand<kLanes>(limb, block);
    for (; block < blocks.end; ++block)
      expand<1>(limb, block);
  }
};

/// Several at once, with a row for each limb of each. One alone fills half of a GPU.
struct ExpandUniforms {
  static constexpr size_t kMostPolys = 64;
  ExpandUniform shared;         ///< Without a key or a place.
  SeededPoly polys[kMostPolys]; // NOLINT(modernize-avoid-c-arrays): for device code.

  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t limbs() const { return shared.primes.basis.limbs(); }
  [[nodiscard]] RINGSMITH_HOST_DEVICE ExpandUniform of(size_t row) const {
    const SeededPoly &poly = polys[static_cast<uint32_t>(row) / limbs()];
    return {poly.seed.key, shared.primes, shared.dimension, shared.unitWords, poly.to};
  }
  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t block) const {
    of(row)(static_cast<uint32_t>(row) % limbs(), block);
  }
  void runColumns(size_t row, ColumnRange blocks) const {
    of(row).runColumns(row % limbs(), blocks);
  }
};
#endif

/// Reduces a small polynomial modulo Phi_m, and adds a multiple of it to one in coefficient form.
/// The grid is limbs by dimension, or has those rows for each of several polynomials.
struct AddSmall {
  LimbPrimes primes;
  const ShoupFactor *factors; ///< Laid out for all the primes.
  uint32_t unitWords;
  const Word *small;
  const Word *top; ///< Coefficient m - 1 on a prime ring, and otherwise null.
  Word *to;
  uint32_t smallWords = 0; ///< From one small polynomial to the next.

  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t i) const {
    constexpr Word kBias = Word{1} << (kWordBits - 1); // Makes any signed word positive.
    const uint32_t limb = static_cast<uint32_t>(row) % primes.basis.limbs();
    const size_t poly = static_cast<uint32_t>(row) / primes.basis.limbs();
    const Word q = primes[limb].value;
    const ShoupFactor factor = factors[primes.position(limb)];
    const Word value = small[poly * smallWords + i] - (top != nullptr ? *top : 0) + kBias;
    Word &word = to[row * unitWords + i];
    word = addMod(word, subMod(mulMod(value, factor, q), mulMod(kBias, factor, q), q), q);
  }
};

/// The small polynomial that an automorphism takes to `from`.
struct UndoAutomorphism {
  Automorphism map;
  const Word *from;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    const uint32_t at = map.image(static_cast<uint32_t>(i));
    const Word value = from[at & ~Automorphism::kNegated];
    to[i] = (at & Automorphism::kNegated) != 0 ? 0 - value : value;
  }
};

/// Adds factor * from, or factor * from^2, from NTT form to product form, a row for each limb.
struct AddScaledPower {
  const Modulus *primes;
  const ShoupFactor *factors;
  uint32_t nttSize;
  bool squares;
  const Word *from;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const Modulus q = primes[limb];
    const size_t at = limb * nttSize + i;
    const Word power = montgomeryReduce(DoubleWord{from[at]} * (squares ? from[at] : 1), q);
    to[at] = addMod(to[at], mulMod(power, factors[limb], q.value), q.value);
  }
};

} // namespace ringsmith
