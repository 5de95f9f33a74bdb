#include "runtime/params/Parameters.h"

#include "runtime/params/Primes.h"
#include "runtime/support/Error.h"

#include <set>

namespace ringsmith {

Basis Parameters::fullBasis() const {
  return {static_cast<uint32_t>(chain.size()), static_cast<uint32_t>(special.size())};
}

std::vector<Word> Parameters::primes(Basis basis) const {
  std::vector<Word> result(chain.begin(), chain.begin() + basis.chain);
  result.insert(result.end(), special.begin(), special.begin() + basis.special);
  return result;
}

double Parameters::log2QP() const { return log2Product(chain) + log2Product(special); }

void Parameters::validate() const {
  auto fail = [](const std::string &message) { throw Error(Status::BadInput, message); };
  if (chain.empty() || chain.size() + special.size() > kMaxLimbs)
    fail("the parameters need at least one chain prime and at most " + std::to_string(kMaxLimbs) +
         " primes in all");
  std::set<Word> seen;
  for (const Word prime : primes(fullBasis())) {
    if (prime >> kPrimeBits != 0 || prime % ring.nttSize() != 1 || !isPrime(prime))
      fail(std::to_string(prime) + " is not a prime below 2^30 that is 1 modulo " +
           std::to_string(ring.nttSize()));
    if (!seen.insert(prime).second)
      fail("the prime " + std::to_string(prime) + " occurs twice");
  }
  for (const KeyShape &key : keys)
    if (key.basis.chain > chain.size() || key.basis.special > special.size() ||
        key.basis.special == 0 || key.digitLimbs == 0 || key.digitLimbs > key.basis.chain)
      fail("a relinearization key of " + std::to_string(key.basis.chain) + " + " +
           std::to_string(key.basis.special) + " limbs with digits of " +
           std::to_string(key.digitLimbs) + " does not fit " + std::to_string(chain.size()) +
           " + " + std::to_string(special.size()) + " primes");
}

} // namespace ringsmith
