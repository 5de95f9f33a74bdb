// RINGSMITH_WORD_BITS sets the word of a whole runtime: 32, unless it is defined as 64.
#pragma once

#include <cstdint>

#ifndef RINGSMITH_WORD_BITS
#define RINGSMITH_WORD_BITS 32
#endif

namespace ringsmith {

#if RINGSMITH_WORD_BITS == 32
using Word = uint32_t;
using SignedWord = int32_t;
using DoubleWord = uint64_t;
using SignedDoubleWord = int64_t;
#elif RINGSMITH_WORD_BITS == 64
using Word = uint64_t;
using SignedWord = int64_t;
using DoubleWord = __uint128_t;
using SignedDoubleWord = __int128_t;
#else
#error "This file is compiled once for both runtimes, so it may not depend on the word."
#endif

/// Primes are below a quarter of 2 to this power: see `primeBitsFor`.
inline constexpr unsigned kWordBits = RINGSMITH_WORD_BITS;

} // namespace ringsmith
