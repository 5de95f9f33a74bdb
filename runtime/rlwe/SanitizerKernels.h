// The element-wise work of `Sanitizer`, on several ciphertexts at once. Polynomial k of ciphertext
// i is number k * count + i, and the grid has a row for each limb of each polynomial. No branch or
// address depends on a secret.
#pragma once

#include "runtime/device/Grid.h"
#include "runtime/ring/Modular.h"

#include <algorithm>

namespace ringsmith {

/// The ciphertexts of one launch.
struct SanitizerRows {
  static constexpr uint32_t kMost = 16;

  struct Row {
    uint32_t poly;
    uint32_t half; ///< 0 for c0, and 1 for c1.
    uint32_t ciphertext;
    uint32_t limb;
  };

  const Modulus *primes;
  uint32_t count;
  uint32_t limbs;

  RINGSMITH_HOST_DEVICE Row operator[](size_t row) const {
    const auto poly = static_cast<uint32_t>(row) / limbs;
    return {poly, poly / count, poly % count, static_cast<uint32_t>(row) % limbs};
  }
};

/// The constants of `LiftNoise` modulo one prime.
struct NoiseFactors {
  ShoupFactor one;
  ShoupFactor radix; ///< 2^kWordBits.
  ShoupFactor step;  ///< `Parameters::noiseStep`.
};

// Device code cannot call the members of std::array.
// NOLINTBEGIN(modernize-avoid-c-arrays)

/// Writes small polynomials modulo each prime, `stride` words a limb, of which `filled` are not 0.
/// The coefficients of c0 may get a flood too: signed integers of several words, which are uniform.
struct LiftNoise {
  SanitizerRows rows;
  const NoiseFactors *factors;
  bool isError; ///< Whether to multiply by the noise step.
  uint32_t smallWords;
  uint32_t filled;
  uint32_t stride;
  bool subtractsTop; ///< Reduces modulo Phi_m for a prime m.
  const Word *small;
  const Word *flood;                          ///< [word][ciphertext][coefficient]
  uint32_t floodWidths[SanitizerRows::kMost]; ///< In bits, the sign included; 0 for none.
  Word *to;

  RINGSMITH_HOST_DEVICE static Word reduceSigned(Word word, const NoiseFactors &by, Word q) {
    const Word negative = 0 - (word >> (kWordBits - 1));
    return subMod(mulMod(word, by.one, q), by.radix.value & negative, q);
  }

  [[nodiscard]] RINGSMITH_HOST_DEVICE Word coefficient(SanitizerRows::Row row, size_t i) const {
    const Word q = rows.primes[row.limb].value;
    const NoiseFactors by = factors[row.limb];
    const Word own = reduceSigned(small[size_t{row.poly} * smallWords + i], by, q);
    const uint32_t width = row.half == 0 ? floodWidths[row.ciphertext] : 0;
    if (width == 0)
      return own;
    const Word *words = flood + size_t{row.ciphertext} * smallWords + i;
    Word wide = reduceSigned(
        static_cast<Word>(static_cast<SignedWord>(*words) >> ((0 - width) % kWordBits)), by, q);
    for (uint32_t word = 1; word * kWordBits < width; ++word)
      wide = addMod(mulMod(wide, by.radix, q),
                    mulMod(words[size_t{word} * rows.count * smallWords], by.one, q), q);
    return addMod(own, wide, q);
  }

  RINGSMITH_HOST_DEVICE void operator()(size_t index, size_t i) const {
    const SanitizerRows::Row row = rows[index];
    const Word q = rows.primes[row.limb].value;
    Word value = 0;
    if (i < filled)
      value = subMod(coefficient(row, i), subtractsTop ? coefficient(row, filled) : 0, q);
    to[index * stride + i] = isError ? mulMod(value, factors[row.limb].step, q) : value;
  }

  /// The same words, with a pass over the columns for each word of the flood.
  void runColumns(size_t index, ColumnRange columns) const {
    const SanitizerRows::Row row = rows[index];
    const Word q = rows.primes[row.limb].value;
    const NoiseFactors by = factors[row.limb];
    const uint32_t width = row.half == 0 ? floodWidths[row.ciphertext] : 0;
    const size_t end = std::clamp<size_t>(filled, columns.begin, columns.end);
    Word *out = to + index * stride;
    std::fill(out + columns.begin, out + columns.end, 0);
    for (uint32_t word = 0; word * kWordBits < width; ++word) {
      const Word *words = flood + (size_t{word} * rows.count + row.ciphertext) * smallWords;
      if (word == 0)
        for (size_t i = columns.begin; i < end; ++i)
          out[i] = reduceSigned(
              static_cast<Word>(static_cast<SignedWord>(words[i]) >> ((0 - width) % kWordBits)), by,
              q);
      else
        for (size_t i = columns.begin; i < end; ++i)
          out[i] = addMod(mulMod(out[i], by.radix, q), mulMod(words[i], by.one, q), q);
    }
    const Word *own = small + size_t{row.poly} * smallWords;
    const Word top = subtractsTop ? coefficient(row, filled) : 0;
    const ShoupFactor step = isError ? by.step : by.one;
    for (size_t i = columns.begin; i < end; ++i)
      out[i] = mulMod(subMod(addMod(reduceSigned(own[i], by, q), out[i], q), top, q), step, q);
  }
};

/// What one output is multiplied by or offset by, modulo one prime.
struct OutputFactors {
  ShoupFactor weight;
  Word padding;       ///< What a slot without a value is to hold, at the output's own scale,
  Word scaledPadding; ///< and at that times the mask's.
};

/// From NTT form to product form: the public key times each ciphertext's ternary polynomial. With
/// masks, it adds mask * (output - padding) + padding.
struct MultiplyByPublicKey {
  SanitizerRows rows;
  uint32_t nttSize;
  uint32_t mostLimbs; ///< The limbs for which the key, each mask and `factors` are laid out.
  const Word *key;    ///< b, then a.
  const Word *values; ///< The ternary polynomials, then with masks the outputs.
  const Word *masks;  ///< Or null.
  const OutputFactors *factors;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t index, size_t i) const {
    const SanitizerRows::Row row = rows[index];
    const Modulus q = rows.primes[row.limb];
    DoubleWord sum =
        DoubleWord{values[(size_t{row.ciphertext} * rows.limbs + row.limb) * nttSize + i]} *
        key[(size_t{row.half} * mostLimbs + row.limb) * nttSize + i];
    if (masks != nullptr) {
      const size_t own = size_t{row.ciphertext} * mostLimbs + row.limb;
      const Word output = values[(size_t{rows.count} * rows.limbs + index) * nttSize + i];
      const Word centred = subMod(output, row.half == 0 ? factors[own].padding : 0, q.value);
      sum += DoubleWord{centred} * masks[own * nttSize + i] +
             (row.half == 0 ? factors[own].scaledPadding : 0);
    }
    to[index * nttSize + i] = montgomeryReduce(sum, q);
  }
};

/// In coefficient form: each output times its weight, plus `noise` and what `sums` holds, unless
/// `noise` is null.
struct AddOutputs {
  SanitizerRows rows;
  uint32_t unitWords;
  uint32_t mostLimbs;
  const Word *outputs[2 * SanitizerRows::kMost];
  const OutputFactors *factors;
  const Word *noise;
  Word *sums;

  RINGSMITH_HOST_DEVICE void operator()(size_t index, size_t i) const {
    const SanitizerRows::Row row = rows[index];
    const Word q = rows.primes[row.limb].value;
    const Word output = mulMod(outputs[row.poly][size_t{row.limb} * unitWords + i],
                               factors[row.ciphertext * mostLimbs + row.limb].weight, q);
    const size_t at = index * unitWords + i;
    sums[at] = noise != nullptr ? addMod(addMod(sums[at], noise[at], q), output, q) : output;
  }
};

// NOLINTEND(modernize-avoid-c-arrays)

} // namespace ringsmith
