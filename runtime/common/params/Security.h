// The security table, and the distributions that it and the noise model both assume.
#pragma once

#include "runtime/common/params/Ring.h"

namespace ringsmith {

/// The largest log2(Q P) that gives `securityBits` (128, 192 or 256) with a uniform ternary secret;
/// 0 where the dimension is too small for any.
unsigned maxModulusBits(uint32_t dimension, unsigned securityBits);

/// The highest of 128, 192 and 256 that a modulus of `modulusBits` reaches, or 0.
unsigned securityBits(uint32_t dimension, double modulusBits);

/// The coefficients other than 0 in the ternary secret under which CKKS raises a modulus.
inline constexpr uint32_t kSparseWeight = 32;
/// The bits of security of a key under that secret: 128, or 0.
unsigned sparseSecurityBits(uint32_t dimension, double modulusBits);

/// The deviation of each coefficient of an error. A padded ring draws m of them, modulo X^m - 1. A
/// decomposition ring adds wider terms that are constant along its axes, which make it spherical.
double errorDeviation(const Ring &ring);

/// The sampler's variance is at least errorDeviation^2, and at most this many times as much.
inline constexpr double kErrorVarianceSlack = 1.1;

/// Independent coefficients of variance 1 give each coordinate of the canonical embedding at most
/// this variance.
inline double coordinateVariance(const Ring &ring) {
  return ring.isPowerOfTwo() ? ring.dimension() : ring.index();
}

/// Bounds |s(z)| at every primitive m-th root of unity z. Key generation redraws a secret that
/// exceeds it, which is about one in five.
double secretNormBound(const Ring &ring);

/// Decryption refuses a result whose noise enters this many top bits of the last modulus.
inline constexpr unsigned kSpareBits = 2;

/// The probability that any value of an evaluation decrypts wrongly is at most 2 to this power.
inline constexpr double kLog2FailureLimit = -64;
/// The most rows that a file can have, and so that the limit on failure must cover.
inline constexpr uint64_t kMostRows = uint64_t{1} << 40;

/// Under BGV and BFV, the results of a batch are within a statistical distance of 2 to the minus
/// this of results that depend on their values alone.
inline constexpr int kCircuitPrivacyBits = 40;

} // namespace ringsmith
