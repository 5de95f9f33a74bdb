// The kinds of bootstrap. Each says, for an item of a batch, what goes in, which table is
// rotated, and where the samples go. Pointers are to the device's memory.
#pragma once

#include "runtime/schemes/tfhe/Arithmetic.h"

#include <cstddef>

namespace ringsmith::tfhe {

/// A ciphertext of `width` + 1 words for each row of each wire.
struct Wires {
  uint32_t *words;
  uint32_t width;
  uint32_t mostRows;

  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t *at(uint32_t wire, uint32_t row) const {
    return words + (size_t{wire} * mostRows + row) * (width + 1);
  }
};

/// A launch of `rs_gates`, whose comment defines the entries. An item is one row of one gate.
struct Gates {
  Wires wires;
  const uint32_t *launch;
  uint32_t rows;
  uint32_t degree;
  uint32_t cells;

  enum Entry : uint8_t { Terms, Results, Offset, Pairs };

  [[nodiscard]] RINGSMITH_HOST_DEVICE const uint32_t *entriesOf(uint32_t item) const {
    return launch + launch[item / rows];
  }

  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t input(uint32_t item, uint32_t i) const {
    const uint32_t *gate = entriesOf(item);
    uint32_t sum = i == wires.width ? gate[Offset] * halfCell() : 0;
    for (uint32_t term = 0; term < gate[Terms]; ++term) {
      const uint32_t *pair = gate + Pairs + 2 * term;
      sum += pair[1] * wires.at(pair[0], item % rows)[i];
    }
    return sum;
  }

  /// A bit is half a cell, plus or minus half a cell. Several results share the table of all ones.
  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t table(uint32_t item, uint32_t i) const {
    const uint32_t *gate = entriesOf(item);
    const uint32_t bits = gate[Results] == 1 ? gate[Pairs + 2 * gate[Terms] + 1] : ~0U;
    return (bits >> (i * (cells / 2) / degree) & 1) != 0 ? halfCell() : -halfCell();
  }

  RINGSMITH_HOST_DEVICE void output(uint32_t item, uint32_t i, const uint32_t *rotated) const {
    const uint32_t *gate = entriesOf(item);
    const uint32_t results = gate[Results];
    const uint32_t *pair = gate + Pairs + 2 * gate[Terms];
    for (uint32_t result = 0; result < results; ++result, pair += 2) {
      const uint32_t word =
          results == 1 ? sampleWord(rotated, 0, i, degree) : sumOfSteps(rotated, pair[1], i);
      wires.at(pair[0], item % rows)[i] = word + (i == wires.width ? halfCell() : 0);
    }
  }

private:
  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t halfCell() const { return cellWidth(cells) / 2; }

  /// The sample c cells before the first steps up as the phase enters cell c. A table is the sum of
  /// such steps, up or down, wherever it differs from the cell before.
  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t sumOfSteps(const uint32_t *rotated, uint32_t bits,
                                                          uint32_t i) const {
    const uint32_t half = cells / 2;
    const uint32_t before = bits << 1 | (~bits >> (half - 1) & 1);
    const uint32_t stride = degree / half;
    uint32_t sum = 0;
    for (uint32_t cell = 0; cell < half; ++cell)
      if (((bits ^ before) >> cell & 1) != 0) {
        const uint32_t step = sampleWord(rotated, -cell * stride, i, degree);
        sum += (bits >> cell & 1) != 0 ? step : -step;
      }
    return sum;
  }
};

/// Ciphertexts that lie one after another, and share a table.
struct Lookups {
  const uint32_t *from;
  uint32_t fromWords;
  const uint32_t *values = nullptr;
  uint32_t degree = 0;
  uint32_t *to = nullptr;
  uint32_t toWords = 0;

  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t input(uint32_t item, uint32_t i) const {
    return from[size_t{item} * fromWords + i];
  }
  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t table(uint32_t /*item*/, uint32_t i) const {
    return values[i];
  }
  RINGSMITH_HOST_DEVICE void output(uint32_t item, uint32_t i, const uint32_t *rotated) const {
    to[size_t{item} * toWords + i] = sampleWord(rotated, 0, i, degree);
  }
};

/// LWE ciphertexts that lie one after another, each followed by a wire and a row.
struct PlacedCiphertexts {
  const uint32_t *words;
  uint32_t width;
  Wires wires;

  RINGSMITH_HOST_DEVICE static constexpr size_t wordsOf(uint32_t width) { return width + 3; }

  [[nodiscard]] RINGSMITH_HOST_DEVICE const uint32_t *given(uint32_t item) const {
    return words + item * wordsOf(width);
  }
  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t *place(uint32_t item) const {
    return wires.at(given(item)[width + 1], given(item)[width + 2]);
  }
};

/// Outputs on their way to be packed, which takes only a key switch: each is added to its
/// encryption of zero, and its bit becomes half a turn.
struct Results : PlacedCiphertexts {
  uint32_t cells;

  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t input(uint32_t item, uint32_t i) const {
    return (place(item)[i] + given(item)[i]) * (cells / 2);
  }
};

/// Bits of half a turn, such as packed ones, on their way to wires. A quarter turn takes each to
/// the middle of its half.
struct PackedInputs : PlacedCiphertexts {
  uint32_t degree;
  uint32_t cells;

  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t input(uint32_t item, uint32_t i) const {
    return given(item)[i] + (i == width ? cellWidth(4) : 0);
  }
  [[nodiscard]] RINGSMITH_HOST_DEVICE uint32_t table(uint32_t /*item*/, uint32_t /*i*/) const {
    return -(cellWidth(cells) / 2);
  }
  RINGSMITH_HOST_DEVICE void output(uint32_t item, uint32_t i, const uint32_t *rotated) const {
    place(item)[i] =
        sampleWord(rotated, 0, i, degree) + (i == wires.width ? cellWidth(cells) / 2 : 0);
  }
};

} // namespace ringsmith::tfhe
