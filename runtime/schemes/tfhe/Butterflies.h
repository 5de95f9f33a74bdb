// Layers of the transform of Roots.h on points in registers: a GPU thread's, or a CPU's vectors.
#pragma once

#include "runtime/ring/Modular.h"
#include "runtime/schemes/tfhe/Roots.h"

#ifdef __CUDACC__
#define RINGSMITH_IN_REGISTERS __device__ __forceinline__
#define RINGSMITH_KEEP_LOOP _Pragma("unroll 1")
#else
#define RINGSMITH_IN_REGISTERS [[gnu::always_inline]] inline
#define RINGSMITH_KEEP_LOOP
#endif

namespace ringsmith::tfhe {

/// sum + w x, in four fused operations.
template <typename Real, typename Factor>
RINGSMITH_IN_REGISTERS Complex<Real> plusProduct(const Complex<Real> &sum, const Complex<Factor> &w,
                                                 const Complex<Real> &x) {
  return {sum.re + w.re * x.re - w.im * x.im, sum.im + w.re * x.im + w.im * x.re};
}

template <typename Real, typename Factor>
RINGSMITH_IN_REGISTERS Complex<Real> product(const Complex<Factor> &w, const Complex<Real> &x) {
  return {w.re * x.re - w.im * x.im, w.re * x.im + w.im * x.re};
}

template <typename Real>
RINGSMITH_IN_REGISTERS Real twiceLess(const Real &a, const Real &b) {
#ifdef __CUDA_ARCH__
  return fma(2.0, a, -b); // Left to itself, the compiler adds twice.
#else
  return 2.0 * a - b;
#endif
}

/// The root of a subtree's node, numbered from 1 at its top, from the slots of `nodeInSlot`.
template <uint32_t Node, typename Factor>
RINGSMITH_IN_REGISTERS Complex<Factor> rootOf(const Complex<Factor> *slots) {
  const Complex<Factor> &even = slots[Node / 2];
  if constexpr (Node % 2 == 1 && Node > 1)
    return {-even.im, even.re};
  else
    return even;
}

/// All the layers of a subtree with `Size` leaves. Six operations a butterfly.
template <uint32_t Size, uint32_t Node = 1, typename Real, typename Factor>
RINGSMITH_IN_REGISTERS void forwardLayers(Complex<Real> *x, const Complex<Factor> *slots) {
  if constexpr (Size > 1) {
    const Complex<Factor> w = rootOf<Node>(slots);
    RINGSMITH_UNROLL
    for (uint32_t i = 0; i < Size / 2; ++i) {
      const Complex<Real> sum = plusProduct(x[i], w, x[i + Size / 2]);
      x[i + Size / 2] = {twiceLess(x[i].re, sum.re), twiceLess(x[i].im, sum.im)};
      x[i] = sum;
    }
    forwardLayers<Size / 2, 2 * Node>(x, slots);
    forwardLayers<Size / 2, 2 * Node + 1>(x + Size / 2, slots);
  }
}

/// Undoes `forwardLayers`, but for a factor of `Size`. Eight operations a butterfly.
template <uint32_t Size, uint32_t Node = 1, typename Real, typename Factor>
RINGSMITH_IN_REGISTERS void inverseLayers(Complex<Real> *x, const Complex<Factor> *slots) {
  if constexpr (Size > 1) {
    inverseLayers<Size / 2, 2 * Node>(x, slots);
    inverseLayers<Size / 2, 2 * Node + 1>(x + Size / 2, slots);
    const Complex<Factor> w = rootOf<Node>(slots);
    RINGSMITH_UNROLL
    for (uint32_t i = 0; i < Size / 2; ++i) {
      const Complex<Real> a = x[i];
      const Complex<Real> b = x[i + Size / 2];
      x[i] = {a.re + b.re, a.im + b.im};
      x[i + Size / 2] =
          product(Complex<Factor>{w.re, -w.im}, Complex<Real>{a.re - b.re, a.im - b.im});
    }
  }
}

} // namespace ringsmith::tfhe
