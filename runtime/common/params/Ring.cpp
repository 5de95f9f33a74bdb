#include "runtime/common/params/Ring.h"

#include "runtime/common/params/Primes.h"
#include "runtime/common/support/Error.h"

#include <algorithm>
#include <bit>
#include <charconv>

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

constexpr uint32_t joinPrimes(uint32_t first, uint32_t second) { return first << 16 | second; }

/// By increasing dimension. The first is a toy. Each first axis has 6 blocks of 105 or 3 periods,
/// and each ring is complex: a real one would give its noise heavier tails.
constexpr std::array kDecompositionIds = {
    joinPrimes(127, 31),    joinPrimes(8191, 73),   joinPrimes(8191, 127),  joinPrimes(8191, 601),
    joinPrimes(8191, 683),  joinPrimes(8191, 2113), joinPrimes(8191, 1801), joinPrimes(8191, 2731),
    joinPrimes(8191, 5419), joinPrimes(8191, 9719)};

/// A generated kernel's block of threads takes this many words.
constexpr uint32_t kUnitStep = 512;

Axis makeAxis(uint32_t prime) {
  const uint32_t order = supportedOrder(prime);
  return {prime, order, (prime - 1) / order};
}

/// 0 unless the text is a decimal number that fits a word.
uint32_t readPositive(std::string_view text) {
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && !text.starts_with('0') ? value : 0;
}

} // namespace

bool Ring::namesDecomposition(uint32_t id) {
  return std::ranges::count(kDecompositionIds, id) != 0;
}

uint32_t Ring::decompositionId(uint64_t first, uint64_t second) {
  if ((first | second) >> 16 == 0 && namesDecomposition(joinPrimes(first, second)))
    return joinPrimes(first, second);
  std::string known;
  for (const Ring &ring : decompositionRings())
    known += ring.name() + ", ";
  throw Error(Status::BadInput, std::to_string(first) + "x" + std::to_string(second) +
                                    " is not a supported decomposition ring: those are " + known +
                                    "and for tests " + spell(kDecompositionIds.front()));
}

std::string Ring::spell(uint32_t id) {
  return namesDecomposition(id) ? std::to_string(id >> 16) + "x" + std::to_string(id & UINT16_MAX)
                                : std::to_string(id);
}

std::string Ring::describe(uint32_t id) {
  return (namesDecomposition(id) ? "the decomposition ring " : "the ring m = ") + spell(id);
}

uint32_t Ring::parseId(std::string_view text) {
  const size_t cross = text.find('x');
  const uint32_t first = readPositive(text.substr(0, cross));
  const uint32_t second =
      cross == std::string_view::npos ? 1 : readPositive(text.substr(cross + 1));
  if (first == 0 || second == 0)
    throw Error(Status::BadInput, "'" + std::string(text) +
                                      "' is not a positive decimal number, "
                                      "nor two such as 8191x2731");
  if (cross == std::string_view::npos && namesDecomposition(first))
    throw Error(Status::BadInput, "m = " + std::string(text) + " is not a supported ring");
  return cross == std::string_view::npos ? first : decompositionId(first, second);
}

Ring::Ring(uint32_t id) : identity(id), m(id), order(supportedOrder(id)), degree(id) {
  if (namesDecomposition(id)) {
    const auto [first, second] = axes();
    m = first.prime * second.prime;
    order = 1;
    degree = first.periods * second.periods;
    limbWords = (alignedRowWords() * second.periods + kUnitStep - 1) / kUnitStep * kUnitStep;
    return;
  }
  if (order == 0)
    throw Error(Status::BadInput,
                "m = " + std::to_string(id) + " is not a supported ring: m must be an odd " +
                    "number from 3 to 131073 modulo which 2 has order " +
                    std::to_string(kMaxSlotDegree) +
                    " or less, such as 257, 8191, 21845, 43691, 65535, 65537 or 131071; or, "
                    "for numbers, a power of two from 4096 to 524288; or a decomposition ring such "
                    "as 8191x2731");
  for (const uint32_t prime : primeFactors())
    degree -= degree / prime;
  limbWords = 1U << logNttSize();
}

std::array<Axis, 2> Ring::axes() const {
  return {makeAxis(identity >> 16), makeAxis(identity & UINT16_MAX)};
}

const std::vector<Ring> &Ring::decompositionRings() {
  static const std::vector<Ring> rings(kDecompositionIds.begin() + 1, kDecompositionIds.end());
  return rings;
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

const std::vector<Ring> &Ring::paddedRings() {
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
