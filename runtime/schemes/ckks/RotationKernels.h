// Hoisted rotations, in NTT form and with the special primes kept. An automorphism permutes the
// words of a limb tile by tile, so these kernels are `Gathering`.
#pragma once

#include "runtime/common/params/bootstrap/Plan.h"
#include "runtime/device/Gather.h"
#include "runtime/schemes/ckks/EvalKernels.h"

#include <functional>

namespace ringsmith::ckks {

static_assert(bootstrap::kMostBabySteps <= kMostGathers);

/// What all these kernels know of their launch.
struct HoistedDigits {
  static constexpr int kResidentBlocks = 3;

  LimbPrimes primes;
  uint32_t keyChain; ///< A key may have more limbs than the operands.
  Items items;
  uint32_t digitsAt;
  uint32_t digits;
};

/// One limb of one item.
class HoistedRow {
public:
  RINGSMITH_HOST_DEVICE HoistedRow(const HoistedDigits &launch, uint32_t row)
      : limb(row / launch.items.count), q(launch.primes[limb]), launch(launch),
        words(launch.items.at(row % launch.items.count, limb)),
        inKey(launch.primes.basis.position(limb, launch.keyChain) * launch.items.dimension) {}

protected:
  /// Word i of this limb of the polynomial at `place`.
  [[nodiscard]] RINGSMITH_HOST_DEVICE Word *at(uint32_t place, uint32_t i) const {
    return words + static_cast<size_t>(place * launch.items.dimension + i);
  }
  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t polyLimbs() const {
    return launch.primes.basis.limbs();
  }

  /// The digits times a key's halves, plus `weight` times the polynomial at `addedAt`, all over
  /// 2^32.
  template <size_t Width>
  RINGSMITH_HOST_DEVICE void switchKey(uint32_t first, const Word *key, uint32_t addedAt,
                                       Word weight, std::array<WordPair, Width> &pairs) const {
    const size_t next = size_t{polyLimbs()} * launch.items.dimension;
    const size_t nextOfKey =
        size_t{launch.keyChain + launch.primes.basis.special} * launch.items.dimension;
    const Word *digit = at(launch.digitsAt, first);
    key += inKey + first;
    const auto added = weight != 0 ? Words<Width>::load(at(addedAt, first)) : Words<Width>{};
    std::array<DoubleWord, Width> firsts{};
    std::array<DoubleWord, Width> seconds{};
    const auto reduce = [&] {
      RINGSMITH_UNROLL
      for (uint32_t i = 0; i < Width; ++i)
        firsts[i] = reduceHigh(firsts[i], q.value), seconds[i] = reduceHigh(seconds[i], q.value);
    };
    // From 0 a sum has room for eight products, and after a reduction for four.
    for (uint32_t j = 0, end = 7;; end += 3, reduce()) {
      for (; j < std::min(end, launch.digits); ++j, digit += next, key += 2 * nextOfKey) {
        const auto own = Words<Width>::load(digit);
        const auto body = Words<Width>::load(key);
        const auto mask = Words<Width>::load(key + nextOfKey);
        RINGSMITH_UNROLL
        for (uint32_t i = 0; i < Width; ++i) {
          firsts[i] += DoubleWord{own.at[i]} * body.at[i];
          seconds[i] += DoubleWord{own.at[i]} * mask.at[i];
        }
      }
      if (j == launch.digits)
        break;
    }
    RINGSMITH_UNROLL
    for (uint32_t i = 0; i < Width; ++i)
      firsts[i] += DoubleWord{weight} * added.at[i];
    reduce();
    RINGSMITH_UNROLL
    for (uint32_t i = 0; i < Width; ++i)
      pairs[i] = {montgomeryReduce(firsts[i], q), montgomeryReduce(seconds[i], q)};
  }

  /// The pair of each place, into the polynomial at `place` and the one after it.
  template <typename Sums, size_t Width, typename PairOf>
  RINGSMITH_HOST_DEVICE void storePairs(uint32_t place, uint32_t first,
                                        const std::array<Sums, Width> &sums,
                                        const PairOf &pairOf) const {
    Words<Width> firsts;
    Words<Width> seconds;
    RINGSMITH_UNROLL
    for (uint32_t i = 0; i < Width; ++i)
      firsts.at[i] = pairOf(sums[i]).first, seconds.at[i] = pairOf(sums[i]).second;
    firsts.store(at(place, first));
    seconds.store(at(place + polyLimbs(), first));
  }

  RINGSMITH_HOST_DEVICE void add(WordPair &sums, WordPair term) const {
    sums = {addMod(sums.first, term.first, q.value), addMod(sums.second, term.second, q.value)};
  }

  uint32_t limb;
  Modulus q;

private:
  const HoistedDigits &launch;
  Word *words;
  uint32_t inKey;
};

/// Rotations of one ciphertext, times the special primes. The first is by no steps.
struct HoistedRotations : HoistedDigits {
  uint32_t bodyAt; ///< c0 in NTT form. Each digit is c1 on its own limbs.
  uint32_t sumsAt; ///< Where the results go, in product form.
  uint32_t digitLimbs;
  uint32_t count;
  const Word *lifts; ///< The product of the special primes, modulo each of the chain.
  std::array<const Word *, bootstrap::kMostBabySteps> permutations; ///< The first is null.
  std::array<const Word *, bootstrap::kMostBabySteps> keys;         ///< The first may be null.

  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t gathers() const { return count; }
  [[nodiscard]] RINGSMITH_HOST_DEVICE const Word *sources(uint32_t baby) const {
    return permutations[baby];
  }
};

class RotationsRow : public HoistedRow {
public:
  RINGSMITH_HOST_DEVICE RotationsRow(const HoistedRotations &rotations, uint32_t row)
      : HoistedRow(rotations, row), rotations(rotations),
        lift(limb < rotations.primes.basis.chain ? rotations.lifts[limb] : 0) {}

  template <size_t Width>
  RINGSMITH_HOST_DEVICE void produce(uint32_t baby, uint32_t first,
                                     std::array<WordPair, Width> &pairs) const {
    if (const Word *key = rotations.keys[baby])
      return switchKey(first, key, rotations.bodyAt, lift, pairs);
    pairs = {};
    if (lift == 0)
      return;
    const auto body = Words<Width>::load(at(rotations.bodyAt, first));
    const auto mask = Words<Width>::load(
        at(rotations.digitsAt + limb / rotations.digitLimbs * polyLimbs(), first));
    RINGSMITH_UNROLL
    for (uint32_t i = 0; i < Width; ++i)
      pairs[i] = {montgomeryReduce(DoubleWord{lift} * body.at[i], q),
                  montgomeryReduce(DoubleWord{lift} * mask.at[i], q)};
  }

protected:
  const HoistedRotations &rotations;

private:
  Word lift;
};

/// The sum of all the rotations.
struct SumOfRotations : HoistedRotations {
  struct Row : RotationsRow {
    using Sums = WordPair;
    using RotationsRow::RotationsRow;

    [[nodiscard]] RINGSMITH_HOST_DEVICE static Sums begin(uint32_t /*i*/) { return {}; }
    RINGSMITH_HOST_DEVICE void consume(uint32_t /*first*/, const Gathered &rotated,
                                       Sums &sums) const {
      RINGSMITH_UNROLL
      for (const WordPair &each : rotated)
        add(sums, each);
    }
    template <size_t Width>
    RINGSMITH_HOST_DEVICE void store(uint32_t first, const std::array<Sums, Width> &sums) const {
      storePairs(rotations.sumsAt, first, sums, std::identity());
    }
  };

  void operator()(size_t row, size_t tile) const { gatherTile(*this, row, tile); }
};

/// All the baby steps of a linear transform, and their products with the diagonals. No rotation is
/// ever stored: each is added to the sum of every giant step.
template <uint32_t GiantSteps>
struct BabySteps : HoistedRotations {
  static constexpr int kResidentBlocks = GiantSteps == 2 ? 3 : 4; ///< The fastest, as measured.

  uint32_t classes;      ///< The different words in a limb of a diagonal.
  const Word *classOf;   ///< For each word.
  const Word *diagonals; ///< [limb][baby step][class][giant step], times 2^32.

  class Row : public RotationsRow {
  public:
    struct Sums {
      std::array<WordPair, GiantSteps> ofGiant;
      uint32_t itsClass;
    };

    RINGSMITH_HOST_DEVICE Row(const BabySteps &steps, uint32_t row)
        : RotationsRow(steps, row), steps(steps),
          diagonals(steps.diagonals + size_t{limb} * steps.count * steps.classes * GiantSteps) {}

    [[nodiscard]] RINGSMITH_HOST_DEVICE Sums begin(uint32_t i) const {
      return {{}, static_cast<uint32_t>(steps.classOf[i])};
    }

    RINGSMITH_HOST_DEVICE void consume(uint32_t firstBaby, const Gathered &rotated,
                                       Sums &sums) const {
      static_assert(kGathersAtOnce <= 4, "a sum has room for four products");
      std::array<Words<GiantSteps>, kGathersAtOnce> entries;
      RINGSMITH_UNROLL
      for (uint32_t k = 0; k < kGathersAtOnce; ++k) {
        const uint32_t baby = std::min(firstBaby + k, steps.count - 1);
        entries[k] = Words<GiantSteps>::load(
            diagonals + size_t{baby * steps.classes + sums.itsClass} * GiantSteps);
      }
      RINGSMITH_UNROLL
      for (uint32_t giant = 0; giant < GiantSteps; ++giant) {
        DoubleWord first = 0;
        DoubleWord second = 0;
        RINGSMITH_UNROLL
        for (uint32_t k = 0; k < kGathersAtOnce; ++k) {
          first += DoubleWord{entries[k].at[giant]} * rotated[k].first;
          second += DoubleWord{entries[k].at[giant]} * rotated[k].second;
        }
        add(sums.ofGiant[giant], {montgomeryReduce(first, q), montgomeryReduce(second, q)});
      }
    }

    template <size_t Width>
    RINGSMITH_HOST_DEVICE void store(uint32_t first, const std::array<Sums, Width> &sums) const {
      RINGSMITH_UNROLL
      for (uint32_t giant = 0; giant < GiantSteps; ++giant)
        storePairs(steps.sumsAt + 2 * giant * polyLimbs(), first, sums,
                   [giant](const Sums &each) { return each.ofGiant[giant]; });
    }

  private:
    const BabySteps &steps;
    const Word *diagonals;
  };

  void operator()(size_t row, size_t tile) const { gatherTile(*this, row, tile); }
};

/// Adds the rotation of one giant step's sum to the sum before it. Only c1 has left the special
/// primes and NTT form for that, to become the digits.
struct GiantStep : HoistedDigits {
  uint32_t fromAt;
  uint32_t toAt;
  const Word *ones; ///< 2^32 modulo each prime.
  const Word *permutation;
  const Word *key;

  [[nodiscard]] RINGSMITH_HOST_DEVICE static uint32_t gathers() { return 1; }
  [[nodiscard]] RINGSMITH_HOST_DEVICE const Word *sources(uint32_t /*gather*/) const {
    return permutation;
  }

  class Row : public HoistedRow {
  public:
    using Sums = WordPair;

    RINGSMITH_HOST_DEVICE Row(const GiantStep &step, uint32_t row)
        : HoistedRow(step, row), step(step) {}

    template <size_t Width>
    RINGSMITH_HOST_DEVICE void produce(uint32_t /*gather*/, uint32_t first,
                                       std::array<WordPair, Width> &pairs) const {
      switchKey(first, step.key, step.fromAt, step.ones[limb], pairs);
    }
    [[nodiscard]] RINGSMITH_HOST_DEVICE Sums begin(uint32_t i) const {
      return {*at(step.toAt, i), *at(step.toAt + polyLimbs(), i)};
    }
    RINGSMITH_HOST_DEVICE void consume(uint32_t /*firstGather*/, const Gathered &rotated,
                                       Sums &sums) const {
      add(sums, rotated[0]);
    }
    template <size_t Width>
    RINGSMITH_HOST_DEVICE void store(uint32_t first, const std::array<Sums, Width> &sums) const {
      storePairs(step.toAt, first, sums, std::identity());
    }

  private:
    const GiantStep &step;
  };

  void operator()(size_t row, size_t tile) const { gatherTile(*this, row, tile); }
};

} // namespace ringsmith::ckks
