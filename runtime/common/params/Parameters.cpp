#include "runtime/common/params/Parameters.h"

#include "runtime/common/params/Lookup.h"
#include "runtime/common/support/Error.h"

#include <algorithm>
#include <array>
#include <set>

namespace ringsmith {
namespace {

constexpr std::array<std::string_view, 4> kSchemeNames = {"bgv", "bfv", "ckks", "ntru"};
/// More would leave no room for noise in any ring.
constexpr size_t kMaxPlainFactors = 64;

[[noreturn]] void fail(const std::string &message) { throw Error(Status::BadInput, message); }

bool suitsNtt(uint64_t number, const Parameters &parameters) {
  return number >> parameters.primeBits() == 0 &&
         number % (uint64_t{1} << parameters.ring.logRootOrder()) == 1 && isPrime(number);
}

void validateScheme(const Parameters &parameters) {
  const auto &[ring, chain, special, keys, scheme, plain, auxiliary, wordBits, lookupRing] =
      parameters;
  if (wordBits != 32 && (wordBits != 64 || !ring.isPowerOfTwo()))
    fail("a word has 32 bits, or on a power-of-two ring 64");
  if (!ring.isPowerOfTwo() && (!computesOnBits(scheme) || plain != std::vector<uint64_t>{2}))
    fail("an odd ring serves only BGV and NTRU, with the plaintext modulus 2");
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
  const auto found = std::ranges::find(keys, galois, &KeyShape::galois);
  if (found == keys.end())
    return std::nullopt;
  return found - keys.begin();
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
           " that is 1 modulo " + std::to_string(size_t{1} << ring.logRootOrder()));
    if (plainModulo(prime) == 0)
      fail("the prime " + std::to_string(prime) + " divides the plaintext modulus");
    if (!seen.insert(prime).second)
      fail("the prime " + std::to_string(prime) + " occurs twice");
  }
  for (const KeyShape &key : keys) {
    if (key.galois != 0 &&
        (!ring.isPowerOfTwo() || key.galois % 2 == 0 || key.galois >= ring.index()))
      fail("X -> X^" + std::to_string(key.galois) + " is not a rotation of this ring");
    if (key.basis.chain > ciphertextLimbs() || key.basis.special > special.size() ||
        key.basis.special == 0 || key.digitLimbs == 0 || key.digitLimbs > key.basis.chain)
      fail("a key of " + std::to_string(key.basis.chain) + " + " +
           std::to_string(key.basis.special) + " limbs with digits of " +
           std::to_string(key.digitLimbs) + " does not fit " + std::to_string(ciphertextLimbs()) +
           " + " + std::to_string(special.size()) + " primes");
  }
}

} // namespace ringsmith
