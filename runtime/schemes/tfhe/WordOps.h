// The light steps of a bootstrap, written once for host and device. Each is called for every item
// and every column, in any order. `first` is the place of item 0 in its batch.
#pragma once

#include "runtime/common/params/TorusPacking.h"
#include "runtime/schemes/tfhe/Batches.h"

#include <variant>

namespace ringsmith::tfhe {

/// Begins a key switch: cuts the mask into digits, level after level, and starts the result as the
/// body alone.
template <typename Batch>
struct Decompose {
  Batch batch;
  uint32_t first;
  uint32_t dimension;
  Gadget gadget;
  int8_t *digits;
  uint32_t digitStride;
  uint32_t *to;
  uint32_t lweDimension;

  [[nodiscard]] uint32_t columns() const {
    return dimension > lweDimension ? dimension : lweDimension + 1;
  }
  RINGSMITH_HOST_DEVICE void operator()(uint32_t item, uint32_t i) const {
    if (i < dimension) {
      const uint32_t biased = batch.input(first + item, i) + digitBias(gadget);
      for (uint32_t level = 0; level < gadget.levels; ++level)
        digits[size_t{item} * digitStride + level * dimension + i] =
            static_cast<int8_t>(signedDigit(biased, gadget, level));
    }
    if (i <= lweDimension)
      to[size_t{item} * (lweDimension + 1) + i] =
          i == lweDimension ? batch.input(first + item, dimension) : 0;
  }
};

/// The centred-mean switch of short ciphertexts to the modulus 2N, whose words are called angles.
struct ModulusSwitch {
  const uint32_t *from;
  uint32_t lweDimension;
  uint32_t droppedBits;
  uint32_t *angles;
  uint32_t *halfErrors; ///< `kRoundingParts` sums for each item.
};

struct RoundMask : ModulusSwitch {
  [[nodiscard]] static uint32_t columns() { return kRoundingParts; }
  RINGSMITH_HOST_DEVICE void operator()(uint32_t item, uint32_t part) const {
    const size_t start = size_t{item} * (lweDimension + 1);
    uint32_t sum = 0;
    for (uint32_t i = part; i < lweDimension; i += kRoundingParts) {
      const uint32_t word = from[start + i];
      const uint32_t angle = (word + (1U << (droppedBits - 1))) >> droppedBits;
      angles[start + i] = angle;
      sum += static_cast<int32_t>(word - (angle << droppedBits)) / 2;
    }
    halfErrors[item * kRoundingParts + part] = sum;
  }
};

/// A bit of the key is 1/2 on average, so half of each rounding error is known and is taken from
/// the body. That is then rounded down, as a table's entry starts at its own angle.
struct RoundBody : ModulusSwitch {
  [[nodiscard]] static uint32_t columns() { return 1; }
  RINGSMITH_HOST_DEVICE void operator()(uint32_t item, uint32_t /*column*/) const {
    const size_t at = size_t{item} * (lweDimension + 1) + lweDimension;
    uint32_t body = from[at];
    for (uint32_t part = 0; part < kRoundingParts; ++part)
      body -= halfErrors[item * kRoundingParts + part];
    angles[at] = body >> droppedBits;
  }
};

/// Makes each accumulator its table, turned back by the body's angle, with no mask.
template <typename Batch>
struct StartRotation {
  Batch batch;
  uint32_t first;
  const uint32_t *angles;
  uint32_t lweDimension;
  uint32_t *accumulators;
  uint32_t width;

  [[nodiscard]] uint32_t columns() const { return batch.degree; }
  RINGSMITH_HOST_DEVICE void operator()(uint32_t item, uint32_t i) const {
    const uint32_t degree = batch.degree;
    const uint32_t position = i + angles[size_t{item} * (lweDimension + 1) + lweDimension];
    uint32_t *glwe = accumulators + size_t{item} * (width + degree);
    glwe[width + i] = signAt(position, degree) * batch.table(first + item, position & (degree - 1));
    for (uint32_t mask = i; mask < width; mask += degree)
      glwe[mask] = 0;
  }
};

template <typename Batch>
struct Extract {
  Batch batch;
  uint32_t first;
  const uint32_t *accumulators;
  uint32_t width;

  [[nodiscard]] uint32_t columns() const { return width + 1; }
  RINGSMITH_HOST_DEVICE void operator()(uint32_t item, uint32_t i) const {
    batch.output(first + item, i, accumulators + size_t{item} * (width + batch.degree));
  }
};

/// A launch of NOT gates.
struct Complement {
  Gates gates;

  [[nodiscard]] uint32_t columns() const { return gates.wires.width + 1; }
  RINGSMITH_HOST_DEVICE void operator()(uint32_t item, uint32_t i) const {
    const uint32_t *gate = gates.entriesOf(item);
    const uint32_t row = item % gates.rows;
    const uint32_t one = i == gates.wires.width ? cellWidth(gates.cells) : 0;
    gates.wires.at(gate[1], row)[i] = one - gates.wires.at(gate[0], row)[i];
  }
};

/// From a `Fresh` record, a GLWE ciphertext with a coefficient for each row, to a wire.
struct Unpack {
  const uint32_t *record;
  uint32_t degree;
  Wires wires;
  uint32_t wire;

  [[nodiscard]] uint32_t columns() const { return wires.width + 1; }
  RINGSMITH_HOST_DEVICE void operator()(uint32_t row, uint32_t i) const {
    wires.at(wire, row)[i] = sampleWord(record, row, i, degree);
  }
};

/// Ends a packing. Each of `bits` GLWE ciphertexts has its bit in its last coefficient, and an item
/// is the sum of 256 of them, each turned so that the bit has a coefficient of its own.
struct SumTurned {
  const uint32_t *from;
  uint32_t bits;
  uint32_t *to;

  [[nodiscard]] static uint32_t columns() { return packing::kWords; }
  RINGSMITH_HOST_DEVICE void operator()(uint32_t item, uint32_t i) const {
    constexpr uint32_t kDegree = packing::kDegree;
    const uint32_t first = item * kDegree;
    const uint32_t count = bits - first < kDegree ? bits - first : kDegree;
    const uint32_t *poly = from + size_t{first} * packing::kWords + i / kDegree * kDegree;
    uint32_t sum = 0;
    for (uint32_t bit = 0; bit < count; ++bit, poly += packing::kWords)
      sum += coefficientAt(poly, i % kDegree + kDegree - 1 - bit, kDegree);
    to[size_t{item} * packing::kWords + i] = sum;
  }
};

using WordOp =
    std::variant<Decompose<Gates>, Decompose<Lookups>, RoundMask, RoundBody, StartRotation<Gates>,
                 StartRotation<Lookups>, Extract<Gates>, Extract<Lookups>, Complement, Unpack,
                 Decompose<Results>, SumTurned, Decompose<PackedInputs>,
                 StartRotation<PackedInputs>, Extract<PackedInputs>>;

} // namespace ringsmith::tfhe
