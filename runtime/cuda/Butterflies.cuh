// Layers of an NTT on values that one thread holds in registers, reduced lazily (Harvey, 2014).
#pragma once

#include "runtime/arithmetic/Modular.h"

namespace ringsmith::gpu {

/// Values stay in [0, 4q).
struct ForwardButterfly {
  __device__ static void apply(Word &x, Word &y, ShoupFactor w, Word q) {
    const Word kept = reduceOnce(x, 2 * q);
    const Word product = mulModLazy(y, w, q);
    x = kept + product;
    y = kept - product + 2 * q;
  }
};

/// Values stay in [0, 2q).
struct InverseButterfly {
  __device__ static void apply(Word &x, Word &y, ShoupFactor w, Word q) {
    const Word difference = x - y + 2 * q;
    x = reduceOnce(x + y, 2 * q);
    y = mulModLazy(difference, w, q);
  }
};

/// One layer, whose 2^Layer twiddles are consecutive and, if there are several, aligned in pairs.
template <typename Butterfly, int Layer, int Size>
__device__ __forceinline__ void applyLayer(Word (&v)[Size], const ShoupFactor *twiddles, Word q) {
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

/// Layers from `Layer` to the last. `twiddlesOf(layer)` gives the address of a layer's twiddles.
template <int Layer = 0, int Size, typename Twiddles>
__device__ __forceinline__ void forwardLayers(Word (&v)[Size], Word q, Twiddles twiddlesOf) {
  if constexpr (1 << Layer < Size) {
    applyLayer<ForwardButterfly, Layer>(v, twiddlesOf(Layer), q);
    forwardLayers<Layer + 1>(v, q, twiddlesOf);
  }
}

/// Layers from the last back to `Layer`.
template <int Layer = 0, int Size, typename Twiddles>
__device__ __forceinline__ void inverseLayers(Word (&v)[Size], Word q, Twiddles twiddlesOf) {
  if constexpr (1 << Layer < Size) {
    inverseLayers<Layer + 1>(v, q, twiddlesOf);
    applyLayer<InverseButterfly, Layer>(v, twiddlesOf(Layer), q);
  }
}

} // namespace ringsmith::gpu
