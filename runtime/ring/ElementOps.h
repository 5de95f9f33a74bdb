// The work of key generation, encryption and decryption apart from transforms, written once for
// host and device. No branch or address in this file depends on a secret.
//
// A "small" polynomial is signed words: m of them modulo X^m - 1 on an odd ring, and otherwise
// the coefficients.
#pragma once

#include "runtime/ring/ChaCha20.h"
#include "runtime/ring/ElementOpsBits.h"
#include "runtime/ring/ElementOpsSanitizer.h"
#include "runtime/ring/ElementOpsSwitching.h"

#include <variant>

namespace ringsmith {

/// A column for each block of a ChaCha20 stream, from its start.
struct Keystream {
  ChaChaKey key;
  uint64_t nonce;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t block) const {
    chaChaBlock(key, nonce, block, to + block * kChaChaBlockWords);
  }
};

/// A small polynomial, uniform in {-1, 0, 1} up to a bias of 2^-64.
struct SampleTernary {
  static constexpr uint32_t kRandomWords = 2 / kWordParts;
  const Word *random;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    const uint64_t carry = uint64_t{partOf(random, 2 * i)} * 3 >> 32;
    to[i] = static_cast<Word>((uint64_t{partOf(random, 2 * i + 1)} * 3 + carry) >> 32) - 1;
  }
};

/// A small polynomial of a discrete Gaussian: a weighted sum of narrow Gaussians, each found by a
/// full scan of one cumulative table. See `ErrorTable`.
template <uint32_t kTerms>
struct SampleGaussian {
  static constexpr uint32_t kRandomWords = 2 * kTerms / kWordParts;
  const Word *random;
  const int64_t *thresholds; ///< Entry k is 2^63 times the probability that |x| <= k.
  uint32_t thresholdCount;
  Word weights[kTerms]; // NOLINT(modernize-avoid-c-arrays): for device code.
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    const Word *words = random + i * kRandomWords;
    int64_t draws[kTerms];           // NOLINT(modernize-avoid-c-arrays)
    int64_t magnitudes[kTerms] = {}; // NOLINT(modernize-avoid-c-arrays)
    for (size_t term = 0; term < kTerms; ++term)
      draws[term] = static_cast<int64_t>(uint64_t{partOf(words, 2 * term)} << 31 |
                                         partOf(words, 2 * term + 1) >> 1);
    for (uint32_t k = 0; k < thresholdCount; ++k)
      for (size_t term = 0; term < kTerms; ++term)
        magnitudes[term] += draws[term] > thresholds[k] ? 1 : 0;
    Word sum = 0;
    for (size_t term = 0; term < kTerms; ++term) {
      const Word sign = 1 - 2 * Word{partOf(words, 2 * term + 1) & 1};
      sum += sign * weights[term] * static_cast<Word>(magnitudes[term]);
    }
    to[i] = sum;
  }
};

using SampleNarrowError = SampleGaussian<1>;
using SampleWideError = SampleGaussian<4>;

/// A uniform polynomial in coefficient form, a row for each limb: three random words a coefficient.
struct SampleUniform {
  static constexpr uint32_t kRandomWords = 3;
  LimbPrimes primes;
  uint32_t dimension;
  uint32_t unitWords;
  const Word *random;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const Modulus q = primes[limb];
    Word value = 0;
    for (size_t part = 0; part < kRandomWords; ++part)
      value = montgomeryReduce(
          DoubleWord{value} + random[(limb * kRandomWords + part) * unitWords + i], q);
    to[limb * unitWords + i] = static_cast<uint32_t>(i) < dimension ? value : 0;
  }
};

/// Reduces a small polynomial modulo Phi_m, and adds a multiple of it to one in coefficient form.
/// The grid is limbs by dimension. The reduced coefficients must be below every prime in size.
struct AddSmall {
  LimbPrimes primes;
  const ShoupFactor *factors; ///< Laid out for all the primes.
  uint32_t unitWords;
  const Word *small;
  const Word *top; ///< Coefficient m - 1 on a prime ring, and otherwise null.
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const Word q = primes[limb].value;
    const Word value = small[i] - (top != nullptr ? *top : 0) + q;
    Word &word = to[limb * unitWords + i];
    word = addMod(word, mulMod(value, factors[primes.position(limb)], q), q);
  }
};

/// The small polynomial p with p(X^galois) = `from`, on a power-of-two ring.
struct UndoAutomorphism {
  uint32_t galois;
  uint32_t dimension;
  const Word *from;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    const uint32_t power = static_cast<uint32_t>(i) * galois; // It wraps at a multiple of m.
    const Word value = from[power & (dimension - 1)];
    to[i] = (power & dimension) != 0 ? 0 - value : value;
  }
};

/// Adds a polynomial in coefficient form to `total`, a row for each limb, and copies that to `to`.
/// Any of the three may be the same.
struct Accumulate {
  LimbPrimes primes;
  uint32_t unitWords;
  const Word *from;
  Word *total;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const size_t at = limb * unitWords + i;
    const Word sum = addMod(total[at], from[at], primes[limb].value);
    total[at] = sum;
    to[at] = sum;
  }
};

/// Subtracts a polynomial in coefficient form, a row for each limb: `to` becomes from - to.
struct SubtractFrom {
  LimbPrimes primes;
  uint32_t unitWords;
  const Word *from;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const size_t at = limb * unitWords + i;
    to[at] = subMod(from[at], to[at], primes[limb].value);
  }
};

/// The product form of +-lhs * rhs, from NTT form. `rhs` is laid out for all the primes.
struct Multiply {
  LimbPrimes primes;
  uint32_t nttSize;
  bool negate;
  const Word *lhs;
  const Word *rhs;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const Modulus q = primes[limb];
    const Word value = lhs[limb * nttSize + i];
    const Word factor = negate ? q.value - value : value;
    to[limb * nttSize + i] =
        montgomeryReduce(DoubleWord{factor} * rhs[primes.position(limb) * nttSize + i], q);
  }
};

/// Replaces a0, a1, b0 and b1, one after another in NTT form, by the three coefficients of
/// (a0 + a1 s)(b0 + b1 s) in product form, times a factor. A row for each limb.
struct TensorProduct {
  LimbPrimes primes;
  const ShoupFactor *factors;
  uint32_t nttSize;
  Word *polys;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const Modulus q = primes[limb];
    const size_t stride = size_t{primes.basis.limbs()} * nttSize;
    Word *at = polys + limb * nttSize + i;
    const DoubleWord a0 = mulMod(at[0], factors[limb], q.value);
    const DoubleWord a1 = mulMod(at[stride], factors[limb], q.value);
    const Word b0 = at[2 * stride];
    const Word b1 = at[3 * stride];
    at[0] = montgomeryReduce(a0 * b0, q);
    at[stride] = montgomeryReduce(a0 * b1 + a1 * b0, q);
    at[2 * stride] = montgomeryReduce(a1 * b1, q);
  }
};

/// Adds factor * from, or factor * from^2, from NTT form to product form, a row for each limb.
struct AddScaledPower {
  const Modulus *primes;
  const ShoupFactor *factors;
  uint32_t nttSize;
  bool squares;
  const Word *from;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t limb, size_t i) const {
    const Modulus q = primes[limb];
    const size_t at = limb * nttSize + i;
    const Word power = montgomeryReduce(DoubleWord{from[at]} * (squares ? from[at] : 1), q);
    to[at] = addMod(to[at], mulMod(power, factors[limb], q.value), q.value);
  }
};

/// to[a] = the XOR over j of bits[j] & traces[a + j + shift], and of `constant[0] & 1` if there is
/// one. `bits` and `traces` are packed 32 to a word; the result has a word for each bit.
struct CirculantProduct {
  const Word *bits;
  uint32_t bitWords;
  const Word *traces;
  uint32_t shift;
  const Word *constant;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t a) const {
    const Word *window = traces + (a + shift) / 32;
    const auto offset = static_cast<unsigned>((a + shift) % 32);
    Word sum = constant != nullptr ? *constant & 1 : 0;
    for (uint32_t k = 0; k < bitWords; ++k)
      sum ^= bits[k] & static_cast<Word>((uint64_t{window[k + 1]} << 32 | window[k]) >> offset);
    for (unsigned half = 16; half != 0; half /= 2)
      sum ^= sum >> half;
    to[a] = sum & 1;
  }
};

/// Adds to a small polynomial the plaintext that has `values[cosetOf[i]]` as coefficient i, reduced
/// modulo Phi_m and 2. The grid is 1 by m - 1.
struct AddCosetValues {
  const Word *values;
  const Word *cosetOf;
  uint32_t dimension;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    to[i] += values[cosetOf[i]] ^ values[cosetOf[dimension]];
  }
};

/// Packs bit 0 of the coefficients at `positions`, a column for each 32 of them. Coefficient m - 1
/// is zero, and need not be stored.
struct GatherBits {
  const Word *from;
  const Word *positions;
  uint32_t dimension;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t k) const {
    Word packed = 0;
    for (unsigned bit = 0; bit < 32; ++bit)
      if (const Word position = positions[32 * k + bit]; position < dimension)
        packed |= (from[position] & 1) << bit;
    to[k] = packed;
  }
};

/// Replaces each word of one limb by the parity of its centred value, plus 2 if the size of that
/// value reaches `limit`.
struct CentredParity {
  Word prime;
  Word limit;
  Word *words;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    const Word negative = 0 - ((prime / 2 - words[i]) >> (kWordBits - 1));
    const Word size = (words[i] & ~negative) | ((prime - words[i]) & negative);
    words[i] = (size & 1) | ((limit - 1 - size) >> (kWordBits - 1)) << 1;
  }
};

/// Column k is the OR of words k, k + stride, ... below `count`.
struct StridedOr {
  const Word *from;
  uint32_t count;
  uint32_t stride;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t k) const {
    Word any = 0;
    for (size_t i = k; i < count; i += stride)
      any |= from[i];
    to[k] = any;
  }
};

template <typename... Bodies>
using AnyOverGrid = std::variant<OverGrid<Bodies>...>;

using ElementOp =
    AnyOverGrid<Keystream, SampleTernary, SampleNarrowError, SampleWideError, SampleUniform,
                AddSmall, UndoAutomorphism, Accumulate, SubtractFrom, Multiply, TensorProduct,
                AddScaledPower, CirculantProduct, AddCosetValues, GatherBits, CentredParity,
                StridedOr, TransformLayers<PlainPrimes>, TransformLayers<ComplexNumbers>,
                AddRoundedReals, AddConstant, GatherConstant, MixedRadixDigits, DigitsToReals,
                DigitsToWords, FindLarge, SmallToReals, FindLargeValues, SlotSelectors,
                PlainTimesCiphertexts, TopDigits, ConstantAsLwe, TiledDiagonals, RoundReals,
                ClearPivots, AddLineParities, BitMatrixProduct, SubstitutePower, AddKeyProduct,
                LiftNoise, MultiplyByPublicKey, AddOutputs>;

template <typename Body>
ElementOp overGrid(size_t rows, size_t columns, const Body &body) {
  return OverGrid<Body>{static_cast<uint32_t>(rows), static_cast<uint32_t>(columns), body};
}

} // namespace ringsmith
