#include "runtime/common/params/Ring.h"

#include "runtime/common/params/Primes.h"
#include "runtime/common/support/Error.h"

#include <algorithm>
#include <bit>

namespace ringsmith {
namespace {

constexpr uint32_t kMaxIndex = (1U << (Ring::kMaxLogNttSize - 1)) + 1;
/// The security table ends at this dimension.
constexpr unsigned kMaxLogTabulated = 17;

/// Returns the order of 2 modulo m if the ring is supported, else 0.
uint32_t supportedOrder(uint32_t m) {
  if (std::has_single_bit(m))
    return m >= 2U << Ring::kMinLogNttSize && m <= 2U << Ring::kMaxLogNttSize ? 1 : 0;
  if (m < 3 || m > kMaxIndex || m % 2 == 0)
    return 0;
  uint32_t power = 2;
  for (uint32_t order = 1; order <= Ring::kMaxSlotDegree; ++order, power = power * 2 % m)
    if (power == 1)
      return order;
  return 0;
}

} // namespace

Ring::Ring(uint32_t index) : m(index), order(supportedOrder(index)), totient(index) {
  if (order == 0)
    throw Error(Status::BadInput,
                "m = " + std::to_string(index) + " is not a supported ring: m must be an odd " +
                    "number from 3 to 131073 modulo which 2 has order " +
                    std::to_string(kMaxSlotDegree) +
                    " or less, such as 257, 8191, 21845, 43691, 65535, 65537 or 131071; or, "
                    "for numbers, a power of two from 4096 to 524288");
  for (const uint32_t prime : primeFactors())
    totient -= totient / prime;
}

std::vector<uint32_t> Ring::primeFactors() const {
  std::vector<uint32_t> factors;
  uint32_t rest = m;
  for (uint32_t divisor = 2; divisor * divisor <= rest; ++divisor)
    for (; rest % divisor == 0; rest /= divisor)
      if (factors.empty() || factors.back() != divisor)
        factors.push_back(divisor);
  if (rest != 1)
    factors.push_back(rest);
  return factors;
}

const std::vector<Ring> &Ring::primeRings() {
  static const std::vector<Ring> rings = [] {
    std::vector<Ring> found;
    for (uint32_t index = 3; index <= kMaxIndex; index += 2)
      if (isPrime(index) && supportedOrder(index) != 0)
        found.emplace_back(index);
    return found;
  }();
  return rings;
}

const std::vector<Ring> &Ring::bitRings() {
  static const std::vector<Ring> rings = [] {
    std::vector<Ring> found = primeRings();
    for (const uint32_t index : {4369, 13107, 21845, 65535})
      found.emplace_back(index);
    return found;
  }();
  return rings;
}

std::vector<Ring> Ring::powerOfTwoRings() {
  std::vector<Ring> rings;
  for (unsigned logDimension = kMinLogNttSize; logDimension <= kMaxLogTabulated; ++logDimension)
    rings.emplace_back(2U << logDimension);
  return rings;
}

unsigned Ring::logNttSize() const {
  if (isPowerOfTwo())
    return std::countr_zero(dimension());
  // The quotient of m coefficients by Phi_m must also fit a unit.
  const uint32_t longest = std::max(dimension(), m - dimension());
  return std::max<unsigned>(kMinLogNttSize, std::bit_width(2 * longest - 1));
}

} // namespace ringsmith
