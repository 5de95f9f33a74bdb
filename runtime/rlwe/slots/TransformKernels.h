// The kernels between coefficients and slots on a power-of-two ring. No branch or address depends
// on a secret.
#pragma once

#include "runtime/device/Grid.h"
#include "runtime/ring/Modular.h"

namespace ringsmith {

struct alignas(16) ComplexDouble {
  double real;
  double imaginary;
};

/// The arithmetic of a transform modulo each plaintext prime, a row for each.
struct PlainPrimes {
  using Value = Word;
  const Modulus *primes;
  const ShoupFactor *twiddles; ///< For each row, `makeTwiddles` of the transform's direction.
  uint32_t size;

  RINGSMITH_HOST_DEVICE void forward(size_t row, uint32_t block, Word &low, Word &high) const {
    const Word q = primes[row].value;
    const Word product = mulMod(high, twiddles[row * size + block], q);
    high = subMod(low, product, q);
    low = addMod(low, product, q);
  }
  RINGSMITH_HOST_DEVICE void inverse(size_t row, uint32_t block, Word &low, Word &high) const {
    const Word q = primes[row].value;
    const Word difference = low - high + q;
    low = addMod(low, high, q);
    high = mulMod(difference, twiddles[row * size + block], q);
  }
};

/// The arithmetic of an FFT in doubles. Its inverse takes the conjugates of the same twiddles.
struct ComplexNumbers {
  using Value = ComplexDouble;
  const ComplexDouble *twiddles;

  RINGSMITH_HOST_DEVICE void forward(size_t /*row*/, uint32_t block, Value &low,
                                     Value &high) const {
    const Value w = twiddles[block];
    const double real = high.real * w.real - high.imaginary * w.imaginary;
    const double imaginary = high.real * w.imaginary + high.imaginary * w.real;
    high = {low.real - real, low.imaginary - imaginary};
    low = {low.real + real, low.imaginary + imaginary};
  }
  RINGSMITH_HOST_DEVICE void inverse(size_t /*row*/, uint32_t block, Value &low,
                                     Value &high) const {
    const Value w = twiddles[block];
    const double real = low.real - high.real;
    const double imaginary = low.imaginary - high.imaginary;
    low = {low.real + high.real, low.imaginary + high.imaginary};
    high = {real * w.real + imaginary * w.imaginary, imaginary * w.real - real * w.imaginary};
  }
};

/// `kLayers` layers, from `layer` on, of a transform in place or of its unscaled inverse, with a
/// column for every `kValues` values. Block b of layer l takes twiddle 2^l + b.
template <typename Field>
struct TransformLayers {
  static constexpr uint32_t kLayers = 3;
  static constexpr uint32_t kValues = 1U << kLayers;
  using Value = typename Field::Value;
  Field field;
  uint32_t logSize;
  uint32_t layer;
  uint32_t skipped; ///< Leaves out so many of the first layers, as another pass has them.
  bool isInverse;
  Value *values;

  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t column) const {
    const uint32_t logStride = logSize - layer - kLayers;
    const size_t stride = size_t{1} << logStride;
    const size_t block = column >> logStride;
    Value *at = values + (row << logSize) + kValues * block * stride + (column & (stride - 1));
    Value held[kValues]; // NOLINT(modernize-avoid-c-arrays): for device code.
    for (uint32_t k = 0; k < kValues; ++k)
      held[k] = at[k * stride];
    const auto twiddle = static_cast<uint32_t>((size_t{1} << layer) + block);
    if (isInverse)
      apply<true>(row, twiddle, held);
    else
      apply<false>(row, twiddle, held);
    for (uint32_t k = 0; k < kValues; ++k)
      at[k * stride] = held[k];
  }

  template <bool Inverse, uint32_t Step = 0>
  RINGSMITH_HOST_DEVICE void apply(size_t row, uint32_t twiddle, Value *held) const {
    constexpr uint32_t depth = Inverse ? kLayers - 1 - Step : Step;
    constexpr uint32_t half = kValues >> (depth + 1);
    if (depth >= skipped)
      for (uint32_t pair = 0; pair < kValues / 2; ++pair) {
        const uint32_t part = pair / half;
        Value *low = held + pair + part * half;
        if constexpr (Inverse)
          field.inverse(row, (twiddle << depth) + part, *low, low[half]);
        else
          field.forward(row, (twiddle << depth) + part, *low, low[half]);
      }
    if constexpr (Step + 1 < kLayers)
      apply<Inverse, Step + 1>(row, twiddle, held);
  }
};

/// Where coefficient i lies among the doubles of a polynomial modulo X^(dimension / 2) - sqrt(-1):
/// the lower half are the real parts, and the upper half the imaginary ones.
RINGSMITH_HOST_DEVICE inline size_t foldedPosition(size_t i, uint32_t dimension) {
  return (2 * i & (dimension - 1)) + (2 * i >= dimension ? 1 : 0);
}

/// From a small polynomial to folded coefficients, a column for each.
struct SmallToReals {
  uint32_t dimension;
  const Word *small;
  double *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    to[foldedPosition(i, dimension)] = static_cast<int32_t>(small[i]);
  }
};

/// Column k is 0 unless one of `kRun` values, k, k + stride, ..., has a square size above `limit`.
struct FindLargeValues {
  static constexpr uint32_t kRun = 16;
  double limit;
  uint32_t stride;
  const ComplexDouble *from;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t k) const {
    Word any = 0;
    for (uint32_t i = 0; i < kRun; ++i) {
      const ComplexDouble value = from[k + i * stride];
      any |= static_cast<Word>(value.real * value.real + value.imaginary * value.imaginary > limit);
    }
    to[k] = any;
  }
};

} // namespace ringsmith
