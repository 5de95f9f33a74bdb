// Hoisted rotations, in NTT form and with the special primes kept. An
// automorphism permutes the words of a limb tile by tile, so these kernels are `Gathering`.
#pragma once

#include "runtime/common/params/bootstrap/Plan.h"
#include "runtime/device/Gather.h"
#include "runtime/schemes/ckks/EvalKernels.h"

namespace ringsmith::ckks {

/// What all these kernels know of their launch.
struct HoistedDigits {
  LimbPrimes primes;
  uint32_t keyChain; ///< A key may have more limbs than the operands.
  Items items;
  uint32_t digitsAt;
  uint32_t digits;

  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t limbOf(size_t row) const {
    return static_cast<uint32_t>(row) / items.count;
  }
  /// The row's limb of the polynomial at `place`.
  [[nodiscard]] RINGSMITH_HOST_DEVICE Word *at(size_t row, uint32_t place) const {
    return items.at(static_cast<uint32_t>(row) % items.count, place + limbOf(row));
  }

  /// The digits times a key's halves, plus `weight` times `added`, all over 2^32.
  template <size_t Width>
  RINGSMITH_HOST_DEVICE void switchKey(size_t row, uint32_t first, const Word *key,
                                       const Word *added, Word weight,
                                       std::array<WordPair, Width> &pairs) const {
    const Modulus q = primes[limbOf(row)];
    const size_t next = size_t{primes.basis.limbs()} * items.dimension;
    const Word *digit = at(row, digitsAt) + first;
    const size_t nextOfKey = size_t{keyChain + primes.basis.special} * items.dimension;
    key += size_t{primes.basis.position(limbOf(row), keyChain)} * items.dimension + first;
    std::array<DoubleWord, Width> firsts{};
    std::array<DoubleWord, Width> seconds{};
    if (weight != 0) {
      const auto own = Words<Width>::load(added + first);
      RINGSMITH_UNROLL
      for (uint32_t i = 0; i < Width; ++i)
        firsts[i] = DoubleWord{weight} * own.at[i];
    }
    for (uint32_t j = 0; j < digits; ++j, digit += next, key += 2 * nextOfKey) {
      const auto own = Words<Width>::load(digit);
      const auto body = Words<Width>::load(key);
      const auto mask = Words<Width>::load(key + nextOfKey);
      RINGSMITH_UNROLL
      for (uint32_t i = 0; i < Width; ++i) {
        firsts[i] = reduceHigh(firsts[i] + DoubleWord{own.at[i]} * body.at[i], q.value);
        seconds[i] = reduceHigh(seconds[i] + DoubleWord{own.at[i]} * mask.at[i], q.value);
      }
    }
    RINGSMITH_UNROLL
    for (uint32_t i = 0; i < Width; ++i)
      pairs[i] = {montgomeryReduce(firsts[i], q), montgomeryReduce(seconds[i], q)};
  }
};

/// Rotations of one ciphertext, times the special primes. The first is by no steps.
struct HoistedRotations : HoistedDigits {
  uint32_t bodyAt; ///< c0 in NTT form. Each digit is c1 on its own limbs.
  uint32_t sumsAt; ///< Where the results go, in product form.
  uint32_t digitLimbs;
  uint32_t count;
  const Word *lifts; ///< The product of the special primes, modulo each of the chain.
  /// For each rotation after the first, where each word comes from.
  std::array<const Word *, bootstrap::kMostBabySteps> sources;
  std::array<const Word *, bootstrap::kMostBabySteps> keys; ///< The first may be null.

  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t gathers() const { return count; }
  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t source(uint32_t baby, uint32_t i) const {
    return baby == 0 ? i : sources[baby][i];
  }

  template <size_t Width>
  RINGSMITH_HOST_DEVICE void produce(size_t row, uint32_t baby, uint32_t first,
                                     std::array<WordPair, Width> &pairs) const {
    const uint32_t limb = limbOf(row);
    const Word lift = limb < primes.basis.chain ? lifts[limb] : 0;
    if (keys[baby] != nullptr)
      return switchKey(row, first, keys[baby], at(row, bodyAt), lift, pairs);
    pairs = {};
    if (lift == 0)
      return;
    const auto body = Words<Width>::load(at(row, bodyAt) + first);
    const auto mask =
        Words<Width>::load(at(row, digitsAt + limb / digitLimbs * primes.basis.limbs()) + first);
    RINGSMITH_UNROLL
    for (uint32_t i = 0; i < Width; ++i)
      pairs[i] = {montgomeryReduce(DoubleWord{lift} * body.at[i], primes[limb]),
                  montgomeryReduce(DoubleWord{lift} * mask.at[i], primes[limb])};
  }
};

/// The sum of all the rotations.
struct SumOfRotations : HoistedRotations {
  using Sums = WordPair;

  RINGSMITH_HOST_DEVICE void consume(size_t row, uint32_t /*i*/, uint32_t /*first*/,
                                     const Gathered &rotated, Sums &sums) const {
    const Word q = primes[limbOf(row)].value;
    RINGSMITH_UNROLL
    for (const WordPair &each : rotated)
      sums = {addMod(sums.first, each.first, q), addMod(sums.second, each.second, q)};
  }
  RINGSMITH_HOST_DEVICE void store(size_t row, uint32_t i, const Sums &sums) const {
    at(row, sumsAt)[i] = sums.first;
    at(row, sumsAt + primes.basis.limbs())[i] = sums.second;
  }

  void operator()(size_t row, size_t tile) const { gatherTile(*this, row, tile); }
};

/// All the baby steps of a linear transform, and their products with the diagonals. No rotation is
/// ever stored: each is added to the sum of every giant step.
struct BabySteps : HoistedRotations {
  using Sums = std::array<WordPair, bootstrap::kMostGiantSteps>;

  uint32_t giantSteps;
  uint32_t classes;      ///< The different words in a limb of a diagonal.
  const Word *classOf;   ///< For each word.
  const Word *diagonals; ///< [limb][baby step][giant step][class], times 2^32.

  RINGSMITH_HOST_DEVICE void consume(size_t row, uint32_t i, uint32_t firstBaby,
                                     const Gathered &rotated, Sums &sums) const {
    const Modulus q = primes[limbOf(row)];
    const Word *diagonal =
        diagonals + size_t{limbOf(row) * count + firstBaby} * giantSteps * classes + classOf[i];
    RINGSMITH_UNROLL
    for (uint32_t giant = 0; giant < bootstrap::kMostGiantSteps; ++giant) {
      if (giant == giantSteps)
        break;
      static_assert(kGathersAtOnce <= 4, "a sum has room for four products");
      DoubleWord first = 0;
      DoubleWord second = 0;
      RINGSMITH_UNROLL
      for (uint32_t k = 0; k < kGathersAtOnce; ++k) {
        const DoubleWord entry =
            firstBaby + k < count ? diagonal[(k * giantSteps + giant) * classes] : 0;
        first += entry * rotated[k].first;
        second += entry * rotated[k].second;
      }
      sums[giant] = {addMod(sums[giant].first, montgomeryReduce(first, q), q.value),
                     addMod(sums[giant].second, montgomeryReduce(second, q), q.value)};
    }
  }

  RINGSMITH_HOST_DEVICE void store(size_t row, uint32_t i, const Sums &sums) const {
    const uint32_t wide = primes.basis.limbs();
    RINGSMITH_UNROLL
    for (uint32_t giant = 0; giant < bootstrap::kMostGiantSteps; ++giant)
      if (giant < giantSteps) {
        at(row, sumsAt + 2 * giant * wide)[i] = sums[giant].first;
        at(row, sumsAt + (2 * giant + 1) * wide)[i] = sums[giant].second;
      }
  }

  void operator()(size_t row, size_t tile) const { gatherTile(*this, row, tile); }
};

/// Adds the rotation of one giant step's sum to the sum before it. Only c1 has left the special
/// primes and NTT form for that, to become the digits.
struct GiantStep : HoistedDigits {
  using Sums = WordPair;

  uint32_t fromAt;
  uint32_t toAt;
  const Word *ones; ///< 2^32 modulo each prime.
  const Word *sources;
  const Word *key;

  [[nodiscard]] RINGSMITH_HOST_DEVICE static uint32_t gathers() { return 1; }
  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t source(uint32_t /*gather*/, uint32_t i) const {
    return sources[i];
  }
  template <size_t Width>
  RINGSMITH_HOST_DEVICE void produce(size_t row, uint32_t /*gather*/, uint32_t first,
                                     std::array<WordPair, Width> &pairs) const {
    switchKey(row, first, key, at(row, fromAt), ones[limbOf(row)], pairs);
  }
  RINGSMITH_HOST_DEVICE void consume(size_t row, uint32_t i, uint32_t /*firstGather*/,
                                     const Gathered &rotated, Sums &sums) const {
    const Word q = primes[limbOf(row)].value;
    sums = {addMod(at(row, toAt)[i], rotated[0].first, q),
            addMod(at(row, toAt + primes.basis.limbs())[i], rotated[0].second, q)};
  }
  RINGSMITH_HOST_DEVICE void store(size_t row, uint32_t i, const Sums &sums) const {
    at(row, toAt)[i] = sums.first;
    at(row, toAt + primes.basis.limbs())[i] = sums.second;
  }

  void operator()(size_t row, size_t tile) const { gatherTile(*this, row, tile); }
};

} // namespace ringsmith::ckks
