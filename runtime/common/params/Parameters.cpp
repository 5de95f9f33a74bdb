#include "runtime/common/params/Parameters.h"

#include "runtime/common/params/Lookup.h"
#include "runtime/common/params/Security.h"
#include "runtime/common/params/bootstrap/Plan.h"
#include "runtime/common/support/Error.h"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

namespace ringsmith {
namespace {

constexpr std::array<std::string_view, 4> kSchemeNames = {"bgv", "bfv", "ckks", "ntru"};
/// More would leave no room for noise in any ring.
constexpr size_t kMaxPlainFactors = 64;

[[noreturn]] void fail(const std::string &message) { throw Error(Status::BadInput, message); }

bool suitsNtt(uint64_t number, const Parameters &parameters) {
  return suitsRing(number, parameters.ring, parameters.wordBits);
}

bool isPowerOfTwoInAWord(std::span<const uint64_t> factors) {
  int bits = 0;
  for (const uint64_t factor : factors)
    bits += std::countr_zero(factor);
  return bits <= 64 && std::ranges::all_of(factors, std::has_single_bit<uint64_t>);
}

bool isAutomorphism(uint32_t galois, const Ring &ring) {
  return ring.isDecomposition() ? galois < ring.dimension()
                                : ring.isPowerOfTwo() && galois % 2 == 1 && galois < ring.index();
}

void validateScheme(const Parameters &parameters) {
  const auto &[ring, chain, special, keys, scheme, plain, auxiliary, wordBits, lookupRing,
               bootstrap] = parameters;
  if (wordBits != 32 && (wordBits != 64 || !ring.isPowerOfTwo()))
    fail("a word has 32 bits, or on a power-of-two ring 64");
  if (ring.isPadded() && (!computesOnBits(scheme) || plain != std::vector<uint64_t>{2}))
    fail("an odd ring serves only BGV and NTRU, with the plaintext modulus 2");
  if (ring.isDecomposition() && (scheme != SchemeKind::Bgv || !isPowerOfTwoInAWord(plain)))
    fail("a decomposition ring serves only BGV, with a power of two up to 2^64 as plaintext "
         "modulus");
  if (ring.isPowerOfTwo() && !computesOnNumbers(scheme))
    fail("a power-of-two ring serves only BGV, BFV and CKKS");
  if (plain.empty() != (scheme == SchemeKind::Ckks) || plain.size() > kMaxPlainFactors ||
      std::ranges::any_of(plain, [](uint64_t factor) { return factor < 2; }))
    fail("CKKS has no plaintext modulus, and BGV and BFV need one of 1 to " +
         std::to_string(kMaxPlainFactors) + " factors, each at least 2");
  if (auxiliary >= chain.size() || (auxiliary != 0 && scheme != SchemeKind::Bfv))
    fail("only BFV has auxiliary primes, and they are not the whole chain");
}

void validateLookups(const Parameters &parameters) {
  const TfheParameters *set = lookup::findSet(parameters.lookupRing / 2);
  if (set == nullptr || 2 * set->degree != parameters.lookupRing)
    fail("no set of TFHE looks up tables on the ring " + std::to_string(parameters.lookupRing));
  if (parameters.scheme != SchemeKind::Ckks || parameters.wordBits != 32 ||
      parameters.slots() < set->width() || parameters.chain[0] >> lookup::kLeastPrimeBits == 0)
    fail("tables need CKKS on 32-bit words, with at least " + std::to_string(set->width()) +
         " slots and a first prime above 2^" + std::to_string(lookup::kLeastPrimeBits));
}

} // namespace

std::string_view schemeName(SchemeKind scheme) { return kSchemeNames[static_cast<size_t>(scheme)]; }

std::optional<SchemeKind> findScheme(std::string_view name) {
  const auto *found = std::ranges::find(kSchemeNames, name);
  if (found == kSchemeNames.end())
    return std::nullopt;
  return static_cast<SchemeKind>(found - kSchemeNames.begin());
}

bool computesOnBits(SchemeKind scheme) {
  return scheme == SchemeKind::Bgv || scheme == SchemeKind::Ntru;
}

bool computesOnNumbers(SchemeKind scheme) { return scheme != SchemeKind::Ntru; }

uint32_t Parameters::slots() const {
  if (!ring.isPowerOfTwo())
    return ring.slots();
  if (scheme == SchemeKind::Ckks)
    return ring.slots() / 2;
  const bool splits = std::set(plain.begin(), plain.end()).size() == plain.size() &&
                      std::ranges::all_of(plain, [&](uint64_t t) { return suitsNtt(t, *this); });
  return splits ? ring.slots() : 1;
}

uint64_t Parameters::plainModulo(Prime q) const {
  uint64_t product = 1;
  for (const uint64_t factor : plain)
    product = productModulo(product, factor, q);
  return product;
}

std::optional<uint32_t> Parameters::findKey(uint32_t galois) const {
  const std::span<const KeyShape> own = circuitKeys();
  const auto found = std::ranges::find(own, galois, &KeyShape::galois);
  if (found == own.end())
    return std::nullopt;
  return found - own.begin();
}

Basis Parameters::fullBasis() const {
  return {static_cast<uint32_t>(chain.size()), static_cast<uint32_t>(special.size())};
}

std::vector<Prime> Parameters::primes(Basis basis) const {
  std::vector<Prime> result(chain.begin(), chain.begin() + basis.chain);
  result.insert(result.end(), special.begin(), special.begin() + basis.special);
  return result;
}

double Parameters::log2QP() const {
  return log2Product(std::span(chain).first(ciphertextLimbs())) + log2Product(special);
}

unsigned Parameters::securityBits() const {
  unsigned bits = ringsmith::securityBits(ring.dimension(), log2QP());
  for (const KeyShape &key : keys)
    if (key.sparse == KeyShape::Sparse::To)
      bits = std::min(bits, sparseSecurityBits(ring.dimension(), log2Product(primes(key.basis))));
  return bits;
}

void Parameters::validate() const {
  if (chain.empty() || chain.size() + special.size() > kMaxLimbs)
    fail("the parameters need at least one chain prime and at most " + std::to_string(kMaxLimbs) +
         " primes in all");
  validateScheme(*this);
  if (lookupRing != 0)
    validateLookups(*this);
  std::set<Prime> seen;
  for (const Prime prime : primes(fullBasis())) {
    if (!suitsNtt(prime, *this))
      fail(std::to_string(prime) + " is not a prime below 2^" + std::to_string(primeBits()) +
           (ring.isDecomposition()
                ? " and above 2^17 that is a power of 2 modulo each prime of " + ring.name()
                : " that is 1 modulo " + std::to_string(size_t{1} << ring.logRootOrder())));
    if (plainModulo(prime) == 0)
      fail("the prime " + std::to_string(prime) + " divides the plaintext modulus");
    if (!seen.insert(prime).second)
      fail("the prime " + std::to_string(prime) + " occurs twice");
  }
  for (const KeyShape &key : keys) {
    if (key.galois != 0 && !isAutomorphism(key.galois, ring))
      fail("X -> X^" + std::to_string(key.galois) + " is not a rotation of this ring");
    if (key.basis.chain > ciphertextLimbs() || key.basis.special > special.size() ||
        key.basis.special == 0 || key.digitLimbs == 0 || key.digitLimbs > key.basis.chain)
      fail("a key of " + std::to_string(key.basis.chain) + " + " +
           std::to_string(key.basis.special) + " limbs with digits of " +
           std::to_string(key.digitLimbs) + " does not fit " + std::to_string(ciphertextLimbs()) +
           " + " + std::to_string(special.size()) + " primes");
  }
  if (bootstrap)
    bootstrap::validate(*this);
  for (const KeyShape &key : circuitKeys())
    if (key.sparse != KeyShape::Sparse::No)
      fail("only bootstrapping has keys for a sparse secret");
}

std::vector<std::vector<SummingStep>> planSlotSum(const Parameters &parameters, uint32_t lanes) {
  const Ring &ring = parameters.ring;
  std::vector<std::vector<SummingStep>> runs;
  if (!ring.isDecomposition()) {
    std::vector<SummingStep> &run = runs.emplace_back();
    const uint32_t summed = parameters.slots() / std::max(lanes / 2, 1U);
    const uint32_t radix = lanes == 1 ? 2 : 8;
    for (uint32_t stride = 1; stride < summed; stride *= radix) {
      std::vector<uint32_t> &galois = run.emplace_back().galois;
      for (uint32_t steps = stride; steps < std::min(radix * stride, summed); steps += stride)
        galois.push_back(2 * steps == ring.dimension() ? swapElement(ring)
                                                       : rotationElement(ring, steps));
    }
    return runs;
  }
  uint32_t stride = 1;
  for (const Axis &axis : ring.axes()) {
    // Horner's rule on the bits of its length: a step doubles the slots summed, or takes one more.
    std::vector<SummingStep> &run = runs.emplace_back();
    for (int bit = std::bit_width(axis.periods) - 1; bit > 0; --bit) {
      run.push_back({{(axis.periods >> bit) * stride}});
      if ((axis.periods >> (bit - 1)) % 2 == 1)
        run.push_back({{stride}, true});
    }
    stride *= axis.periods;
  }
  return runs;
}

} // namespace ringsmith
