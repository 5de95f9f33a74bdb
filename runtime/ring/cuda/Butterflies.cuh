// Layers of an NTT on values that one thread holds in registers, reduced lazily (Harvey, 2014).
#pragma once

#include "runtime/ring/cuda/Kernels.h"

namespace ringsmith::gpu {

/// `mulModLazy`: in [0, 2q), for any word x.
__device__ __forceinline__ Word multiply(Word x, ShoupFactor w, LazyModulus q) {
  return x * w.value + mulHigh(x, w.scaled) * q.negated;
}

/// Values stay in [0, 4q).
struct ForwardButterfly {
  /// `product` is y times the twiddle, in [0, 2q).
  __device__ static void combine(Word &x, Word &y, Word product, LazyModulus q) {
    const Word kept = reduceOnce(x, q.twice);
    x = kept + product;
    y = kept - product + q.twice;
  }
  __device__ static void apply(Word &x, Word &y, ShoupFactor w, LazyModulus q) {
    combine(x, y, multiply(y, w, q), q);
  }
  __device__ static void applyOne(Word &x, Word &y, LazyModulus q) {
    combine(x, y, reduceOnce(y, q.twice), q);
  }
};

/// Values stay in [0, 2q).
struct InverseButterfly {
  __device__ static void combine(Word &x, Word &y, LazyModulus q) {
    const Word difference = x - y + q.twice;
    x = reduceOnce(x + y, q.twice);
    y = difference;
  }
  __device__ static void apply(Word &x, Word &y, ShoupFactor w, LazyModulus q) {
    combine(x, y, q);
    y = multiply(y, w, q);
  }
  __device__ static void applyOne(Word &x, Word &y, LazyModulus q) {
    combine(x, y, q);
    y = reduceOnce(y, q.twice);
  }
};

/// One layer, whose 2^Layer twiddles are consecutive and, if there are several, aligned in pairs.
template <typename Butterfly, int Layer, int Size>
__device__ __forceinline__ void applyLayer(Word (&v)[Size], const ShoupFactor *twiddles,
                                           LazyModulus q) {
  constexpr int half = Size >> (Layer + 1);
  auto block = [&](int j, ShoupFactor w) {
#pragma unroll
    for (int i = 0; i < half; ++i)
      Butterfly::apply(v[2 * j * half + i], v[(2 * j + 1) * half + i], w, q);
  };
  if constexpr (Layer == 0) {
    block(0, *twiddles);
  } else {
#pragma unroll
    for (int j = 0; j < 1 << Layer; j += 2) {
      const uint4 pair = *reinterpret_cast<const uint4 *>(twiddles + j);
      block(j, {pair.x, pair.y});
      block(j + 1, {pair.z, pair.w});
    }
  }
}

/// One of a transform's first layers, whose twiddles start the table. The very first is 1.
template <typename Butterfly, Transform Kind, int Size>
__device__ __forceinline__ void applyTopLayer(Word (&v)[Size], int layer, const ShoupFactor *table,
                                              LazyModulus q) {
  const int half = Size >> (layer + 1);
#pragma unroll
  for (int k = 0; k < Size / 2; ++k) {
    const int j = k / half;
    const int block = Kind == Transform::Negacyclic ? j + (1 << layer) : j;
    if (block == 0)
      Butterfly::applyOne(v[k], v[k + half], q);
    else
      Butterfly::apply(v[k + j * half], v[k + j * half + half], table[block], q);
  }
}

/// Layers from `Layer` to the last. `twiddlesOf(layer)` gives the address of a layer's twiddles.
template <int Layer = 0, int Size, typename Twiddles>
__device__ __forceinline__ void forwardLayers(Word (&v)[Size], LazyModulus q, Twiddles twiddlesOf) {
  if constexpr (1 << Layer < Size) {
    applyLayer<ForwardButterfly, Layer>(v, twiddlesOf(Layer), q);
    forwardLayers<Layer + 1>(v, q, twiddlesOf);
  }
}

/// Layers from the last back to `Layer`.
template <int Layer = 0, int Size, typename Twiddles>
__device__ __forceinline__ void inverseLayers(Word (&v)[Size], LazyModulus q, Twiddles twiddlesOf) {
  if constexpr (1 << Layer < Size) {
    inverseLayers<Layer + 1>(v, q, twiddlesOf);
    applyLayer<InverseButterfly, Layer>(v, twiddlesOf(Layer), q);
  }
}

} // namespace ringsmith::gpu
