// Arithmetic modulo a prime below 2^30, written once for host and device.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define RINGSMITH_HOST_DEVICE __host__ __device__
#else
#define RINGSMITH_HOST_DEVICE
#endif

namespace ringsmith {

using Word = uint32_t;

/// Primes stay below 2^30, so that four times a prime fits a word and sums can be reduced late.
inline constexpr unsigned kPrimeBits = 30;

/// A constant `value` in [0, q) with `scaled` = floor(value * 2^32 / q).
struct alignas(8) ShoupFactor {
  Word value;
  Word scaled;
};

/// An odd prime q with `inverse` = 1 / q modulo 2^32.
struct alignas(8) Modulus {
  Word value;
  Word inverse;
};

RINGSMITH_HOST_DEVICE inline Word mulHigh(Word a, Word b) {
#ifdef __CUDA_ARCH__
  return __umulhi(a, b);
#else
  return static_cast<Word>((uint64_t{a} * b) >> 32);
#endif
}

/// Returns x - bound if that is not negative, else x: maps [0, 2 bound) to [0, bound).
RINGSMITH_HOST_DEVICE inline Word reduceOnce(Word x, Word bound) {
  const Word less = x - bound; // Wraps above x exactly when x < bound.
  return less < x ? less : x;
}

/// Operands and results are in [0, q).
RINGSMITH_HOST_DEVICE inline Word addMod(Word a, Word b, Word q) { return reduceOnce(a + b, q); }
RINGSMITH_HOST_DEVICE inline Word subMod(Word a, Word b, Word q) {
  return reduceOnce(a - b + q, q);
}

/// Returns a value in [0, 2q) congruent to x * w, for any word x (Shoup).
RINGSMITH_HOST_DEVICE inline Word mulModLazy(Word x, ShoupFactor w, Word q) {
  return x * w.value - mulHigh(x, w.scaled) * q;
}

RINGSMITH_HOST_DEVICE inline Word mulMod(Word x, ShoupFactor w, Word q) {
  return reduceOnce(mulModLazy(x, w, q), q);
}

/// Returns x / 2^32 modulo q in [0, q), for x < q * 2^32 (Montgomery).
RINGSMITH_HOST_DEVICE inline Word montgomeryReduce(uint64_t x, Modulus q) {
  return subMod(static_cast<Word>(x >> 32), mulHigh(static_cast<Word>(x) * q.inverse, q.value),
                q.value);
}

/// Maps x in [0, 2q * 2^32) to a congruent value in [0, q * 2^32). A sum in that range has room
/// for four more products of a value below 2^30 and one below q.
RINGSMITH_HOST_DEVICE inline uint64_t reduceHigh(uint64_t x, Word q) {
  return uint64_t{reduceOnce(static_cast<Word>(x >> 32), q)} << 32 | static_cast<Word>(x);
}

// The rest divides, so it is for building tables from public values only.

constexpr Word mulModSlow(Word a, Word b, Word q) { return static_cast<Word>(uint64_t{a} * b % q); }

constexpr Word powMod(Word base, uint64_t exponent, Word q) {
  Word result = 1 % q;
  for (; exponent != 0; exponent >>= 1, base = mulModSlow(base, base, q))
    if (exponent & 1)
      result = mulModSlow(result, base, q);
  return result;
}

/// Requires a prime q that does not divide x.
constexpr Word inverseMod(Word x, Word q) { return powMod(x % q, q - 2, q); }

/// Returns x * 2^32 modulo q, the factor that `montgomeryReduce` takes out again.
constexpr Word toMontgomery(Word x, Word q) { return static_cast<Word>((uint64_t{x} << 32) % q); }

constexpr ShoupFactor makeShoupFactor(Word value, Word q) {
  return {value, static_cast<Word>((uint64_t{value} << 32) / q)};
}

constexpr Modulus makeModulus(Word q) {
  Word inverse = q; // Right to 3 bits for odd q; each Newton step doubles that.
  for (int step = 0; step < 4; ++step)
    inverse *= 2 - q * inverse;
  return {q, inverse};
}

} // namespace ringsmith
