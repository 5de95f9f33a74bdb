// The bundles of a multi-bit blind rotation (Zhou et al., 2018; Bourse et al., ePrint 2017/1114).
//
// For each group of four bits of the short key, the bootstrapping key has 16 GGSW ciphertexts K_j,
// of which only that of the group's own pattern j encrypts 1. Their *bundle* is the sum of each K_j
// times X to the angles of the bits of j, so one external product with it turns by the whole group.
//
// At one point of the spectrum, X^angle is some x = exp(i u). With t = tan(u / 2),
//
//   K_0 + x K_1 = (U + t V) / (1 - i t),  where U = K_0 + K_1 and V = i (K_1 - K_0).
//
// A device keeps U and V, for each of the four bits in turn. A bundle is then a polynomial in four
// real tangents, which takes half the operations of one in four complex roots.
#pragma once

#include "runtime/common/params/TorusSizes.h"
#include "runtime/schemes/tfhe/Butterflies.h"

#include <array>
#include <span>

namespace ringsmith::tfhe {

/// The leaf's root is exp(i pi e / N), for this e.
constexpr uint32_t leafExponent(uint32_t leaf, uint32_t degree) {
  uint32_t exponent = 1;
  for (uint32_t weight = degree; leaf != 0; leaf /= 2, weight /= 2)
    exponent += leaf % 2 * weight;
  return exponent;
}

/// The t of each product of an angle and an exponent, modulo 2N. The pole's is large but finite,
/// and as it cancels against the divisor, it needs no case of its own.
std::vector<double> makeTangents(uint32_t degree);

/// Takes whole groups of GGSW ciphertexts, of `points` each, from the K_j to their U and V.
void toTangentBasis(std::span<Point> spectra, size_t points);

template <typename Real>
using Tangents = std::array<Real, kGroupBits>;

/// One point of a bundle, but for its divisor, from that of each of the group's ciphertexts.
template <uint32_t Bits = kGroupBits, typename Real>
RINGSMITH_IN_REGISTERS Complex<Real> sumPatterns(const Complex<Real> *key,
                                                 const Tangents<Real> &t) {
  if constexpr (Bits == 0) {
    return *key;
  } else {
    const Complex<Real> u = sumPatterns<Bits - 1>(key, t);
    const Complex<Real> v = sumPatterns<Bits - 1>(key + (1U << (Bits - 1)), t);
    return {u.re + t[Bits - 1] * v.re, u.im + t[Bits - 1] * v.im};
  }
}

template <typename Real>
RINGSMITH_IN_REGISTERS Real reciprocal(const Real &x) {
#ifdef __CUDA_ARCH__
  // A division would branch, for operands that cannot occur here.
  double guess;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
  const double error = fma(-x, guess, 1.0);
  return fma(guess, fma(error, error, error), guess);
#else
  return 1.0 / x;
#endif
}

/// The product of each 1 / (1 - i t).
template <typename Real>
RINGSMITH_IN_REGISTERS Complex<Real> inverseDivisor(const Tangents<Real> &t) {
  const Complex<Real> conjugate = product(Complex<Real>{1.0 - t[0] * t[1], t[0] + t[1]},
                                          Complex<Real>{1.0 - t[2] * t[3], t[2] + t[3]});
  const Real scale = reciprocal<Real>(conjugate.re * conjugate.re + conjugate.im * conjugate.im);
  return {conjugate.re * scale, conjugate.im * scale};
}

} // namespace ringsmith::tfhe
