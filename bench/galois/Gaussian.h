// The discrete Galois transform (DGT) of Al Badawi et al., "High-Performance FV Somewhat
// Homomorphic Encryption on GPUs" (2018): its arithmetic on Gaussian integers modulo q, for host
// and device.
//
// With i for X^(N/2), a polynomial modulo X^N + 1 folds into one modulo X^(N/2) - i. Putting X = h
// Y, where h^(N/2) = -i, twists that into one modulo Y^(N/2) + 1. The roots of this are not
// complex, so the real and the imaginary parts each take an NTT of half the size, with the same
// twiddles.
//
// Twisted or transformed, a polynomial is all limbs of its real part, then those of the other.
#pragma once

#include "runtime/common/params/Primes.h"
#include "runtime/ring/Modular.h"

#include <vector>

namespace ringsmith::galois {

struct Gaussian {
  Word real;
  Word imaginary;
};

/// a b / 2^32 in [0, q), for a in [0, 2q) and b in [0, q).
RINGSMITH_HOST_DEVICE inline Gaussian multiply(Gaussian a, Gaussian b, Modulus q) {
  return {montgomeryReduce(
              uint64_t{a.real} * b.real + uint64_t{a.imaginary} * (q.value - b.imaginary), q),
          montgomeryReduce(uint64_t{a.real} * b.imaginary + uint64_t{a.imaginary} * b.real, q)};
}

/// `scale` h^j for each j < N/2, or `scale` / h^j, times the 2^32 that `multiply` takes out.
///
/// For z of order 2N, i has the two images z^(N/2) and its negative. Let those of h be 1 / z and z.
inline std::vector<Gaussian> makeTwists(unsigned logSize, Word q, bool isInverse, Word scale) {
  const Word z = rootOfUnity(logSize + 1, q);
  const Word zInverse = inverseMod(z, q);
  std::vector<Gaussian> twists(size_t{1} << (logSize - 1));
  const Word half = toMontgomery(inverseMod(2, q), q);
  const Word halfOverI = mulModSlow(half, powMod(zInverse, twists.size(), q), q);
  const Word difference = isInverse ? subMod(z, zInverse, q) : subMod(zInverse, z, q);
  const Gaussian step{mulModSlow(z + zInverse, half, q), mulModSlow(difference, halfOverI, q)};
  twists[0] = {toMontgomery(scale, q), 0};
  for (size_t j = 1; j < twists.size(); ++j)
    twists[j] = multiply(twists[j - 1], step, makeModulus(q));
  return twists;
}

/// Where the Gaussian integers of a polynomial lie among its words.
struct Layout {
  uint32_t limbStride;
  uint32_t imaginaryOffset;

  static Layout folded(uint32_t size) { return {size, size / 2}; }
  static Layout split(uint32_t size, uint32_t limbs) { return {size / 2, limbs * size / 2}; }
};

} // namespace ringsmith::galois
