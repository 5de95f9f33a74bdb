#include "runtime/common/params/PrimePool.h"

#include "runtime/common/params/Parameters.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ringsmith {

std::vector<Prime> PrimePool::take(double bits) {
  std::vector<Prime> taken;
  for (; fixed && !fixed->empty(); fixed->pop_back()) {
    if (!taken.empty() && log2Product(taken) >= bits)
      return taken;
    taken.insert(taken.begin(), fixed->back());
  }
  if (fixed) // None is left for the lowest level.
    return {};
  do {
    if (unused.empty() || taken.size() > Parameters::kMaxLimbs || !std::isfinite(bits))
      return {};
    const double count = std::max(1.0, std::ceil(bits / std::log2(*unused.rbegin())));
    auto chosen = unused.lower_bound(static_cast<Prime>(std::ceil(std::exp2(bits / count))));
    if (chosen == unused.end())
      --chosen;
    taken.push_back(*chosen);
    bits -= std::log2(*chosen);
    unused.erase(chosen);
  } while (bits > 0);
  return taken;
}

std::vector<Prime> PrimePool::takeLowest(double bits) {
  if (!fixed)
    return take(bits);
  return log2Product(*fixed) >= bits ? std::exchange(*fixed, {}) : std::vector<Prime>();
}

std::vector<Prime> PrimePool::largest(double bits, size_t count) const {
  std::vector<Prime> primes;
  for (auto prime = unused.rbegin(); prime != unused.rend() && primes.size() < count; ++prime)
    if (std::log2(*prime) <= bits) {
      primes.push_back(*prime);
      bits -= std::log2(*prime);
    }
  return primes;
}

} // namespace ringsmith
