// Arithmetic modulo a prime of one word, written once for host and device.
// Comments that speak of 2^32 mean 2^kWordBits.
#pragma once

#include "runtime/common/support/HostDevice.h"
#include "runtime/device/Word.h"

namespace ringsmith {

/// A constant `value` in [0, q) with `scaled` = floor(value * 2^32 / q).
struct alignas(2 * sizeof(Word)) ShoupFactor {
  Word value;
  Word scaled;
};

/// An odd prime q with `inverse` = 1 / q modulo 2^32.
struct alignas(2 * sizeof(Word)) Modulus {
  Word value;
  Word inverse;
};

/// Tables and random streams are in parts of 32 bits, whatever the word. The lowest comes first.
inline constexpr uint32_t kWordParts = kWordBits / 32;

RINGSMITH_HOST_DEVICE inline Word joinParts(const uint32_t *parts) {
  Word word = 0;
  for (uint32_t k = 0; k < kWordParts; ++k)
    word |= Word{parts[k]} << 32 * k;
  return word;
}

RINGSMITH_HOST_DEVICE inline uint32_t partOf(const Word *words, uint64_t index) {
  return static_cast<uint32_t>(words[index / kWordParts] >> index % kWordParts * 32);
}

RINGSMITH_HOST_DEVICE inline Word mulHigh(Word a, Word b) {
#if defined(__CUDA_ARCH__) && RINGSMITH_WORD_BITS == 32
  return __umulhi(a, b);
#elif defined(__CUDA_ARCH__)
  return __umul64hi(a, b);
#else
  return static_cast<Word>((DoubleWord{a} * b) >> kWordBits);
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
RINGSMITH_HOST_DEVICE inline Word montgomeryReduce(DoubleWord x, Modulus q) {
  return subMod(static_cast<Word>(x >> kWordBits),
                mulHigh(static_cast<Word>(x) * q.inverse, q.value), q.value);
}

/// Maps x in [0, 2q * 2^32) to a congruent value in [0, q * 2^32). A sum in that range has room
/// for four more products of a value below any prime and one below q.
RINGSMITH_HOST_DEVICE inline DoubleWord reduceHigh(DoubleWord x, Word q) {
  return DoubleWord{reduceOnce(static_cast<Word>(x >> kWordBits), q)} << kWordBits |
         static_cast<Word>(x);
}

// The rest divides, so it is for building tables from public values only.

constexpr Word mulModSlow(Word a, Word b, Word q) {
  return static_cast<Word>(DoubleWord{a} * b % q);
}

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
constexpr Word toMontgomery(Word x, Word q) {
  return static_cast<Word>((DoubleWord{x} << kWordBits) % q);
}

constexpr ShoupFactor makeShoupFactor(Word value, Word q) {
  return {value, static_cast<Word>((DoubleWord{value} << kWordBits) / q)};
}

constexpr Modulus makeModulus(Word q) {
  Word inverse = q; // Right to 3 bits for odd q; each Newton step doubles that.
  for (unsigned bits = 3; bits < kWordBits; bits *= 2)
    inverse *= 2 - q * inverse;
  return {q, inverse};
}

} // namespace ringsmith
