// The evaluation's work on 64-bit words apart from transforms, written once for host and device.
// Each is a body for `OverGrid`, with a column for each word of a limb.
#pragma once

#include "runtime/ring/Automorphism.h"
#include "runtime/ring/word64/TransformPass.h"

#include <variant>

// Device code cannot call the members of std::array.
// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace ringsmith::wide {

/// The results that one thread makes, from one reading of their operands.
inline constexpr uint32_t kGroupResults = 8;

RINGSMITH_HOST_DEVICE inline uint32_t groupsOf(uint32_t results) {
  return (results + kGroupResults - 1) / kGroupResults;
}

/// Keeps a sum in the range of `montgomeryReduce`. `factor` is in [0, q).
RINGSMITH_HOST_DEVICE inline void addProduct(DoubleWord &sum, Word value, Word factor, Word q) {
  sum = reduceHigh(sum + DoubleWord{value} * factor, q);
}

/// A `Conversion` on a back end.
struct ConversionTables {
  const ConversionSource *sources;
  const ConversionTarget *targets;
  const Word *matrix;
  uint32_t firstSource;
  uint32_t sourceCount;
  uint32_t targetCount;
  uint32_t ownBegin; ///< The run of targets that read their own limb.
  uint32_t ownEnd;
  uint32_t firstOwn;
};

struct ConvertedPoly {
  const Word *from;
  Word *to;
  const Word *added; ///< To the result, unless it is null.
  uint32_t galois;   ///< The exponent of the automorphism that comes last; 1 for none.
};

/// A row for each group of targets of each polynomial.
struct Convert {
  ConversionTables tables;
  uint32_t dimension;
  ConvertedPoly polys[kMaxPolys];

  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t i) const {
    const uint32_t groups = groupsOf(tables.targetCount);
    const ConvertedPoly &poly = polys[static_cast<uint32_t>(row) / groups];
    const size_t first = size_t{static_cast<uint32_t>(row) % groups} * kGroupResults;
    DoubleWord sums[kGroupResults] = {};
    DoubleWord fractions = DoubleWord{1} << (kFractionBits - 1);
    for (size_t s = 0; s < tables.sourceCount; ++s) {
      const ConversionSource &source = tables.sources[s];
      const Word y =
          mulMod(poly.from[(tables.firstSource + s) * dimension + i], source.scale, source.prime);
      fractions += y * source.reciprocal;
      for (size_t k = 0; k < kGroupResults; ++k)
        if (first + k < tables.targetCount)
          addProduct(sums[k], y, tables.matrix[(first + k) * tables.sourceCount + s],
                     tables.targets[first + k].prime.value);
    }
    for (size_t k = 0; k < kGroupResults; ++k)
      if (first + k < tables.targetCount)
        finish(poly, first + k, i, sums[k], static_cast<Word>(fractions >> kFractionBits));
  }

  RINGSMITH_HOST_DEVICE void finish(const ConvertedPoly &poly, size_t limb, size_t i,
                                    DoubleWord sum, Word overflows) const {
    const ConversionTarget &target = tables.targets[limb];
    const Word q = target.prime.value;
    addProduct(sum, overflows, target.overflow, q);
    if (tables.ownBegin <= limb && limb < tables.ownEnd)
      addProduct(sum, poly.from[(tables.firstOwn + limb) * dimension + i], target.own, q);
    Word value = montgomeryReduce(sum, target.prime);
    if (poly.added != nullptr)
      value = addMod(value, poly.added[limb * dimension + i], q);
    Automorphism{poly.galois, dimension, q}.store(poly.to + limb * dimension,
                                                  static_cast<uint32_t>(i), value);
  }
};

/// One ciphertext and one key.
struct KeyOperands {
  const Word *key;
  const Word *digits;    ///< [digit][limb], in NTT form.
  const Word *linear[2]; ///< c0 and c1 in product form, or null.
  Word *sums;            ///< [2][limb].
};

/// The sums of `KeySwitchPlan`, a row for each item of each limb.
struct MultiplyByKey {
  LimbPrimes primes;
  Basis keyBasis;
  uint32_t digits;
  uint32_t dimension;
  uint32_t count;
  const Word *lift;
  KeyOperands items[kMaxPolys];

  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t i) const {
    const KeyOperands &item = items[static_cast<uint32_t>(row) % count];
    const uint32_t limb = static_cast<uint32_t>(row) / count;
    const Modulus q = primes[limb];
    const size_t at = size_t{limb} * dimension + i;
    const size_t polyWords = size_t{primes.basis.limbs()} * dimension;
    const size_t keyPolyWords = size_t{keyBasis.limbs()} * dimension;
    const Word *key =
        item.key + size_t{primes.basis.position(limb, keyBasis.chain)} * dimension + i;
    DoubleWord sums[2] = {};
    for (size_t j = 0; j < digits; ++j) {
      const Word digit = item.digits[j * polyWords + at];
      for (size_t k = 0; k < 2; ++k)
        addProduct(sums[k], digit, key[(2 * j + k) * keyPolyWords], q.value);
    }
    for (size_t k = 0; k < 2; ++k) {
      if (item.linear[k] != nullptr && limb < primes.basis.chain)
        addProduct(sums[k], item.linear[k][at], lift[limb], q.value);
      item.sums[k * polyWords + at] = montgomeryReduce(sums[k], q);
    }
  }
};

/// `Backend::multiplyMatrix`, a row for each group of outputs of each limb of each instance.
struct WeightedSums {
  const uint32_t *table; ///< The whole program's.
  const Modulus *primes;
  MatrixLaunch launch;
  uint32_t dimension;
  Word *arena;

  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t i) const {
    const uint32_t groups = groupsOf(launch.outputs);
    const uint32_t first = static_cast<uint32_t>(row) % groups * kGroupResults;
    const uint32_t limb = static_cast<uint32_t>(row) / groups % launch.limbs;
    const size_t instance = static_cast<uint32_t>(row) / groups / launch.limbs;
    const uint32_t *entries = table + launch.table + instance * launch.rowLength();
    const Modulus q = primes[limb];
    Word *column = arena + size_t{limb} * dimension + i;
    DoubleWord sums[kGroupResults] = {};
    for (uint32_t input = 0; input < launch.inputs; ++input) {
      const Word value = column[size_t{entries[input]} * dimension];
      for (uint32_t k = 0; k < kGroupResults; ++k)
        if (first + k < launch.outputs)
          addProduct(sums[k], value, launch.weight(entries, first + k, input, limb), q.value);
    }
    for (uint32_t k = 0; k < kGroupResults; ++k)
      if (first + k < launch.outputs)
        column[size_t{entries[launch.inputs + first + k]} * dimension] =
            montgomeryReduce(sums[k], q);
  }
};

using GridJob = std::variant<OverGrid<Convert>, OverGrid<MultiplyByKey>, OverGrid<WeightedSums>>;

} // namespace ringsmith::wide
// NOLINTEND(modernize-avoid-c-arrays)
