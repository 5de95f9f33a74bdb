// Sums of products in the transform domain, which share one inverse transform and one reduction.
// A grid has an x for every 4 words of a plane, and a y for each plane of the results.
#pragma once

#include "runtime/schemes/gentry_halevi/bigint/Views.h"

namespace ringsmith::bigint {

/// A thread holds so many columns in registers.
inline constexpr uint32_t kColumnsAtOnce = 16;

struct FormShape {
  uint32_t rows;
  uint32_t columns; ///< A multiple of `kColumnsAtOnce`.
  uint32_t forms;   ///< For each group of rows and columns.

  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t factors() const { return rows + columns; }
  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t terms() const { return rows * columns; }
};

/// offset + the sum of weights[a][b] row[a] column[b]. No branch or address depends on a weight.
struct WeighProducts {
  Fields fields;
  FormShape shape;
  Spectra factors;     ///< For each group, its rows and then its columns.
  Spectra offsets;     ///< One for each group.
  const Word *weights; ///< Below 2^28, by result, row and column.
  Spectra to;

  template <uint32_t Lanes>
  RINGSMITH_HOST_DEVICE void lanes(uint32_t x, uint32_t y) const {
    constexpr uint32_t kWords = Lanes * kQuad;
    const uint32_t item = y / kPlanes, prime = y % kPlanes, group = item / shape.forms;
    const Field field = fields[prime];
    const Word *first = factors.plane(group * shape.factors(), prime) + x * kQuad;
    Word sums[kWords] = {};
    for (uint32_t column = 0; column < shape.columns; column += kColumnsAtOnce) {
      Word held[kColumnsAtOnce][kWords];
      RINGSMITH_BIGINT_UNROLL
      for (uint32_t k = 0; k < kColumnsAtOnce; ++k)
        loadQuads<kWords>(first + (shape.rows + column + k) * factors.stride, held[k]);
      for (uint32_t row = 0; row < shape.rows; ++row)
        addRow(first + row * factors.stride, held,
               weights + size_t{item} * shape.terms() + row * shape.columns + column, field.prime,
               sums);
    }
    Word offset[kWords];
    loadQuads<kWords>(offsets.plane(group, prime) + x * kQuad, offset);
    const Word q = field.prime.value;
    RINGSMITH_BIGINT_LANES
    for (size_t word = 0; word < kWords; ++word)
      sums[word] = addMod(mulMod(sums[word], field.one, q), offset[word], q);
    storeQuads<kWords>(sums, to.plane(item, prime) + x * kQuad);
  }
  RINGSMITH_HOST_DEVICE void operator()(uint32_t x, uint32_t y) const { lanes<1>(x, y); }

  /// Its two reductions take the sums out of Montgomery's form.
  template <uint32_t Words>
  RINGSMITH_HOST_DEVICE static void addRow(const Word *row, Word (*held)[Words],
                                           const Word *rowWeights, Modulus prime, Word *sums) {
    Word outer[Words];
    loadQuads<Words>(row, outer);
    RINGSMITH_BIGINT_LANES
    for (size_t word = 0; word < Words; ++word) {
      DoubleWord inner = 0;
      RINGSMITH_BIGINT_UNROLL
      for (uint32_t k = 0; k < kColumnsAtOnce; ++k)
        inner += DoubleWord{rowWeights[k]} * held[k][word];
      const DoubleWord product = DoubleWord{montgomeryReduce(inner, prime)} * outer[word];
      sums[word] = addMod(sums[word], montgomeryReduce(product, prime), prime.value);
    }
  }
};

/// Result i is the sum over the pairs of `pool` that `table` lists from table[i] to table[i + 1].
struct SumListedProducts {
  Fields fields;
  Spectra pool;
  const uint32_t *table;
  uint32_t firstSum;
  Spectra to;

  template <uint32_t Lanes>
  RINGSMITH_HOST_DEVICE void lanes(uint32_t x, uint32_t y) const {
    constexpr uint32_t kWords = Lanes * kQuad;
    const uint32_t item = y / kPlanes, prime = y % kPlanes;
    const Modulus q = fields[prime].prime;
    Word sums[kWords] = {};
    for (uint32_t at = table[firstSum + item]; at < table[firstSum + item + 1]; at += 2) {
      Word lhs[kWords], rhs[kWords];
      loadQuads<kWords>(pool.plane(table[at], prime) + x * kQuad, lhs);
      loadQuads<kWords>(pool.plane(table[at + 1], prime) + x * kQuad, rhs);
      RINGSMITH_BIGINT_LANES
      for (size_t word = 0; word < kWords; ++word)
        sums[word] =
            addMod(sums[word], montgomeryReduce(DoubleWord{lhs[word]} * rhs[word], q), q.value);
    }
    storeQuads<kWords>(sums, to.plane(item, prime) + x * kQuad);
  }
  RINGSMITH_HOST_DEVICE void operator()(uint32_t x, uint32_t y) const { lanes<1>(x, y); }
};

} // namespace ringsmith::bigint
