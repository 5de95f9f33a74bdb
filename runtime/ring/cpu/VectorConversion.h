#pragma once

#include "runtime/ring/cpu/Lanes.h"

namespace ringsmith::cpu {

/// Applies a `Conversion` tile by tile, so that its y and v stay in the first-level cache.
template <typename Isa>
class VectorConversion {
  using L = Lanes<Isa>;
  using Vector = typename L::Vector;
  using Sum = typename L::Sum;

public:
  static void convert(const Conversion &conversion, const Word *from, Word *to, size_t limbWords,
                      ColumnRange columns) {
    VectorConversion tile(conversion, limbWords);
    for (size_t column = columns.begin; column < columns.end; column += kConversionTile) {
      tile.readSources(from + column);
      for (size_t target = 0; target < conversion.targets.size(); ++target)
        tile.writeTarget(target, from + conversion.firstOwn * limbWords + column, to + column);
    }
  }

private:
  static constexpr size_t kTileVectors = kConversionTile / L::kCount;
  /// Vectors whose sums are in registers at once.
  static constexpr size_t kGroup = 4;

  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): `readSources` fills y and v.
  VectorConversion(const Conversion &conversion, size_t limbWords)
      : conversion(conversion), limbWords(limbWords) {
    for (const ConversionSource &source : conversion.sources)
      termsPerReduction = std::min<size_t>(termsPerReduction, UINT32_MAX / source.prime);
  }

  // NOLINTBEGIN(modernize-avoid-c-arrays): std::array is compiled for another target.
  void readSources(const Word *from) {
    Sum fractions[kTileVectors] = {};
    for (size_t s = 0; s < conversion.sources.size(); ++s) {
      const ConversionSource &source = conversion.sources[s];
      const Word *limb = from + source.limb * limbWords;
      // A tile's part of a limb is too short for the processor to foresee.
      const Word *nextLimb =
          from +
          conversion.sources[std::min(s + 1, conversion.sources.size() - 1)].limb * limbWords;
      const auto scale = L::broadcast(source.scale);
      const Vector p = L::broadcast(source.prime);
      const Vector low = L::broadcast(static_cast<Word>(source.reciprocal));
      const Vector high = L::broadcast(static_cast<Word>(source.reciprocal >> 32));
      for (size_t k = 0; k < kTileVectors; ++k) {
        const Vector x = L::reduceOnce(L::mulModLazy(L::load(limb + k * L::kCount), scale, p), p);
        __builtin_prefetch(nextLimb + k * L::kCount);
        y[s][k] = x;
        Sum upper{};
        L::addScaled(upper, x, high);
        fractions[k].even += upper.even << 32;
        fractions[k].odd += upper.odd << 32;
        L::addScaled(fractions[k], x, low);
      }
    }
    constexpr unsigned kHighFractionBits = kFractionBits - 32;
    for (size_t k = 0; k < kTileVectors; ++k)
      v[k] = (L::highWords(fractions[k]) + (1U << (kHighFractionBits - 1))) >> kHighFractionBits;
  }

  void writeTarget(size_t index, const Word *from, Word *to) const {
    const ConversionTarget target = conversion.targets[index];
    const size_t sources = target.overflow == 0 ? 0 : conversion.sources.size();
    const Word *row = conversion.matrix.data() + index * conversion.sources.size();
    const Vector q = L::broadcast(target.prime.value);
    const size_t next = std::min(index + 1, conversion.targets.size() - 1);
    const bool nextHasOwn = conversion.targets[next].own != 0;
    for (size_t first = 0; first < kTileVectors; first += kGroup) {
      const size_t at = index * limbWords + first * L::kCount;
      Sum sums[kGroup] = {};
#pragma GCC unroll 4
      for (size_t k = 0; k < kGroup; ++k) {
        const size_t ahead = next * limbWords + (first + k) * L::kCount;
        __builtin_prefetch(to + ahead);
        if (nextHasOwn)
          __builtin_prefetch(from + ahead);
        L::addScaled(sums[k], v[first + k], L::broadcast(target.overflow));
        if (target.own != 0)
          L::addScaled(sums[k], L::load(from + at + k * L::kCount), L::broadcast(target.own));
      }
      for (size_t s = 0; s < sources;) {
        for (const size_t end = std::min(s + termsPerReduction, sources); s < end; ++s) {
#pragma GCC unroll 4
          for (size_t k = 0; k < kGroup; ++k)
            L::addScaled(sums[k], y[s][first + k], L::broadcast(row[s]));
        }
#pragma GCC unroll 4
        for (Sum &sum : sums)
          L::reduceHigh(sum, q);
      }
#pragma GCC unroll 4
      for (size_t k = 0; k < kGroup; ++k)
        L::store(to + at + k * L::kCount,
                 L::montgomeryReduce(sums[k], q, L::broadcast(target.prime.inverse)));
    }
  }

  Vector y[Parameters::kMaxLimbs][kTileVectors];
  Vector v[kTileVectors];
  // NOLINTEND(modernize-avoid-c-arrays)
  const Conversion &conversion;
  size_t limbWords;
  /// This many products of a source and a matrix entry add less than q * 2^32.
  size_t termsPerReduction = Parameters::kMaxLimbs;
};

} // namespace ringsmith::cpu
