#include "runtime/common/params/Primes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace ringsmith {
namespace {

bool passesMillerRabin(uint64_t candidate, uint64_t base) {
  const int twos = std::countr_zero(candidate - 1);
  uint64_t x = powerModulo(base, (candidate - 1) >> twos, candidate);
  if (x == 1)
    return true;
  for (int i = 0; i < twos; ++i, x = productModulo(x, x, candidate))
    if (x == candidate - 1)
      return true;
  return false;
}

constexpr size_t kLargestCount = 256;
constexpr uint64_t kSpacing = 64;
/// The transform on tensor cores leaves a word up to 2^16 too large, which must be half its prime.
constexpr uint64_t kLeastDecompositionPrime = 1U << 17;

/// The periods exist modulo a prime that is a power of 2 modulo each m.
std::vector<uint64_t> suitableResidues(const Ring &ring) {
  const auto [first, second] = ring.axes();
  const uint64_t unit = first.prime * powerModulo(first.prime, second.prime - 2, second.prime);
  std::vector<uint64_t> residues;
  for (uint64_t i = 0, low = 1; i < first.order; ++i, low = 2 * low % first.prime)
    for (uint64_t j = 0, high = 1; j < second.order; ++j, high = 2 * high % second.prime)
      residues.push_back((low + (high + ring.index() - low) * unit) % ring.index());
  std::ranges::sort(residues, std::greater());
  return residues;
}

std::vector<Prime> decompositionPrimes(const Ring &ring) {
  const std::vector<uint64_t> residues = suitableResidues(ring);
  std::vector<Prime> primes;
  uint64_t bound = uint64_t{1} << primeBitsFor(32);
  for (uint64_t block = bound / ring.index() + 1; block-- > 0;
       block = std::min(block, bound / ring.index() + 1))
    for (const uint64_t residue : residues)
      if (const uint64_t candidate = block * ring.index() + residue;
          candidate < bound && candidate > kLeastDecompositionPrime && isPrime(candidate)) {
        primes.push_back(candidate);
        bound = candidate - (primes.size() < kLargestCount ? 0 : candidate / kSpacing);
      }
  std::ranges::reverse(primes);
  return primes;
}

/// There are billions, so only enough to find one close to any size, and a chain of the largest.
void appendWidePrimes(uint64_t step, std::vector<Prime> &primes) {
  std::vector<Prime> largest;
  for (uint64_t candidate = (uint64_t{1} << primeBitsFor(64)) - step + 1;
       largest.size() < kLargestCount; candidate -= step)
    if (isPrime(candidate))
      largest.push_back(candidate);
  for (uint64_t candidate = (uint64_t{1} << primeBitsFor(32)) + 1; candidate < largest.back();
       candidate += step)
    if (isPrime(candidate)) {
      primes.push_back(candidate);
      candidate += candidate / kSpacing / step * step;
    }
  primes.insert(primes.end(), largest.rbegin(), largest.rend());
}

} // namespace

uint64_t productModulo(uint64_t a, uint64_t b, uint64_t modulus) {
  if ((a | b) >> 32 == 0) // The wide division is a call, and slower.
    return a * b % modulus;
  return static_cast<uint64_t>(__uint128_t{a} * b % modulus);
}

uint64_t powerModulo(uint64_t base, uint64_t exponent, uint64_t modulus) {
  uint64_t result = 1 % modulus;
  for (; exponent != 0; exponent >>= 1, base = productModulo(base, base, modulus))
    if (exponent & 1)
      result = productModulo(result, base, modulus);
  return result;
}

bool isPrime(uint64_t candidate) {
  // The first decide every number below 2^32 (Jaeschke, 1993), and the second every one below 2^64
  // (Sorenson and Webster, 2017).
  constexpr std::array<uint64_t, 3> kNarrowBases{2, 7, 61};
  constexpr std::array<uint64_t, 12> kWideBases{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
  if (candidate < 2)
    return false;
  for (const uint64_t small : {2, 3, 5, 7, 11, 13, 61})
    if (candidate % small == 0)
      return candidate == small;
  auto passes = [&](uint64_t base) { return passesMillerRabin(candidate, base); };
  return candidate >> 32 == 0 ? std::ranges::all_of(kNarrowBases, passes)
                              : std::ranges::all_of(kWideBases, passes);
}

std::vector<Prime> nttPrimes(unsigned logRootOrder, unsigned wordBits) {
  std::vector<Prime> primes;
  const uint64_t step = uint64_t{1} << logRootOrder;
  for (uint64_t candidate = step + 1; candidate >> primeBitsFor(32) == 0; candidate += step)
    if (isPrime(candidate))
      primes.push_back(candidate);
  if (wordBits == 64)
    appendWidePrimes(step, primes);
  return primes;
}

bool suitsRing(uint64_t candidate, const Ring &ring, unsigned wordBits) {
  const auto isPowerOfTwoModulo = [&](const Axis &axis) {
    return powerModulo(candidate % axis.prime, axis.order, axis.prime) == 1;
  };
  const bool hasTransform = ring.isDecomposition()
                                ? candidate > kLeastDecompositionPrime &&
                                      std::ranges::all_of(ring.axes(), isPowerOfTwoModulo)
                                : candidate % (uint64_t{1} << ring.logRootOrder()) == 1;
  return candidate >> primeBitsFor(wordBits) == 0 && hasTransform && isPrime(candidate);
}

std::vector<Prime> ringPrimes(const Ring &ring, unsigned wordBits) {
  return ring.isDecomposition() ? decompositionPrimes(ring)
                                : nttPrimes(ring.logRootOrder(), wordBits);
}

uint64_t rootOfUnity(unsigned logOrder, Prime prime) {
  uint64_t nonResidue = 2;
  while (powerModulo(nonResidue, (prime - 1) / 2, prime) == 1)
    ++nonResidue;
  return powerModulo(nonResidue, (prime - 1) >> logOrder, prime);
}

double log2Product(std::span<const Prime> primes) {
  double bits = 0;
  for (const Prime prime : primes)
    bits += std::log2(prime);
  return bits;
}

} // namespace ringsmith
