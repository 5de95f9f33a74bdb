// The kernels with which BGV encodes and decrypts. No branch or address depends on a secret.
#pragma once

#include "runtime/device/Grid.h"
#include "runtime/ring/LimbPrimes.h"

namespace ringsmith {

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

/// Makes each marked word uniform modulo t: the top word of t times 128 random bits, which has a
/// bias of t / 2^128.
struct FillBlanks {
  static constexpr Word kBlank = ~Word{0};
  static constexpr size_t kRandomWords = 128 / kWordBits;
  Word t;
  const Word *random;
  Word *words;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t i) const {
    Word value = 0;
    for (size_t k = 0; k < kRandomWords; ++k)
      value =
          static_cast<Word>((DoubleWord{random[i * kRandomWords + k]} * t + value) >> kWordBits);
    const Word blank = 0 - (words[i] >> (kWordBits - 1));
    words[i] = (words[i] & ~blank) | (value & blank);
  }
};

/// Adds a word to coefficient 0 of each limb, a column for each.
struct AddConstant {
  LimbPrimes primes;
  uint32_t dimension;
  const Word *residues;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t limb) const {
    to[limb * dimension] = addMod(to[limb * dimension], residues[limb], primes[limb].value);
  }
};

/// Copies coefficient 0 of each limb, a column for each.
struct GatherConstant {
  uint32_t dimension;
  const Word *from;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t limb) const {
    to[limb] = from[limb * dimension];
  }
};

/// Column k is 0 unless one of the words k, k + stride, ... of a limb is further than `limit` from
/// `centre`, modulo the prime. `limit` is below a quarter of that, and `kRun` strides divide the
/// dimension.
struct FindLarge {
  static constexpr uint32_t kRun = 8; ///< Loads that a GPU has in flight at once.
  Word prime;
  Word centre;
  Word limit;
  uint32_t dimension;
  uint32_t stride;
  const Word *from;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t /*row*/, size_t k) const {
    const Word least = subMod(centre, limit, prime);
    Word any = 0;
    for (size_t first = k; first < dimension; first += kRun * stride)
      for (uint32_t i = 0; i < kRun; ++i)
        any |= 2 * limit - subMod(from[first + i * stride], least, prime);
    to[k] = any >> (kWordBits - 1);
  }
};

} // namespace ringsmith
