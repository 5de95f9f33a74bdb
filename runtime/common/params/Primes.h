// Primes for words of either size. All of this divides, so it is for public values only.
#pragma once

#include "runtime/common/params/Ring.h"

#include <cstdint>
#include <span>
#include <vector>

namespace ringsmith {

using Prime = uint64_t;

/// Primes stay below 2 to this power, so that four times a prime fits a word and sums can be
/// reduced late.
constexpr unsigned primeBitsFor(unsigned wordBits) { return wordBits == 64 ? 60 : 30; }

uint64_t productModulo(uint64_t a, uint64_t b, uint64_t modulus);
uint64_t powerModulo(uint64_t base, uint64_t exponent, uint64_t modulus);

bool isPrime(uint64_t candidate);

/// Primes that are 1 modulo 2^logRootOrder and suit the word, in increasing order: all those below
/// 2^30, and for 64-bit words also one in each further step of a 64th, and the 256 largest.
std::vector<Prime> nttPrimes(unsigned logRootOrder, unsigned wordBits = 32);

/// Whether the ring's transform exists modulo `candidate`, and that is a prime that suits the word.
bool suitsRing(uint64_t candidate, const Ring &ring, unsigned wordBits);
/// Such primes, in increasing order. For a decomposition ring they are the 256 largest, and one in
/// each step of a 64th below those; otherwise they are `nttPrimes`.
std::vector<Prime> ringPrimes(const Ring &ring, unsigned wordBits = 32);

/// Returns an element of order exactly 2^logOrder modulo `prime`, always the same one.
uint64_t rootOfUnity(unsigned logOrder, Prime prime);

double log2Product(std::span<const Prime> primes);

} // namespace ringsmith
