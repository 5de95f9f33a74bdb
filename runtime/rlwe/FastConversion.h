// What the methods of Bajard, Eynard, Hasan and Zucca (BEHZ) share: "A Full RNS Variant of FV like
// Somewhat Homomorphic Encryption Schemes" (2016).
#pragma once

#include "runtime/ring/Conversion.h"

namespace ringsmith {

/// Their gamma and their m-tilde. It suits no NTT, so no parameters have it.
inline constexpr Word kCorrectionPrime = (Word{1} << 30) - 35;

/// Their fast base conversion counts no overflows: for k sources with the product D, it converts
/// not the centred value but the one in [0, D), plus up to k - 1 times D.
inline Conversion withoutRounding(Conversion conversion) {
  for (ConversionSource &source : conversion.sources)
    source.reciprocal = 0;
  return conversion;
}

/// A builder whose sources are limbs [first, last) of `primes`, as they are.
inline ConversionBuilder unscaledSources(std::span<const Prime> primes, uint32_t first,
                                         uint32_t last) {
  return {primes, first, last, std::vector<Word>(last, 1)};
}

} // namespace ringsmith
