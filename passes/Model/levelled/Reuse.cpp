#include "passes/Model/levelled/Reuse.h"

#include <algorithm>

namespace ringsmith {

bool Reuse::admits(const Dataflow &graph, std::span<const uint32_t> levels,
                   std::span<const uint32_t> limbsAtLevel) const {
  const auto isEnough = [&](NodeId node) {
    return node >= inputLimbs.size() || limbsAtLevel[levels[node]] <= inputLimbs[node];
  };
  return std::ranges::all_of(graph.edges, isEnough) && std::ranges::all_of(graph.outputs, isEnough);
}

PrimePool Reuse::freePrimes(std::span<const Prime> candidates) const {
  PrimePool pool(candidates);
  if (given)
    for (const Prime prime : given->primes(given->fullBasis()))
      pool.remove(prime);
  return pool;
}

std::vector<Prime> Reuse::specialPrimes(std::span<const Prime> chain, const PrimePool &free,
                                        double limitBits) const {
  std::vector<Prime> special = given ? given->special : std::vector<Prime>();
  const size_t most = std::min(chain.size() + 1, Parameters::kMaxLimbs - chain.size());
  for (const Prime prime : free.largest(limitBits - log2Product(chain) - log2Product(special),
                                        most - std::min(most, special.size())))
    special.push_back(prime);
  return special;
}

} // namespace ringsmith
