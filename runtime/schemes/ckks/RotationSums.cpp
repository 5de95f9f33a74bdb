#include "runtime/schemes/ckks/RotationSums.h"

#include "runtime/schemes/ckks/NttOrder.h"

namespace ringsmith::ckks {

RotationSums::RotationSums(Backend &backend, const Parameters &parameters, const PrimeTable &primes)
    : backend(backend), parameters(parameters), primes(primes) {
  const NttOrder order(backend, parameters);
  for (const KeyShape &key : parameters.circuitKeys()) {
    if (key.galois == 0)
      continue;
    sources[key.galois] = upload(backend, order.sourcesOf(key.galois));
    if (Buffer &own = lifts[key.basis.special]; !own)
      own = uploadLifts(backend, parameters, key.basis.special);
  }
}

void RotationSums::add(std::span<const Ciphertext> from, std::span<const Ciphertext> to,
                       const KeyShape &key, std::span<const SwitchKey> keys, Word *scratch) {
  const uint32_t limbs = from.front().limbs;
  const uint32_t n = parameters.ring.dimension();
  const Hoisting &hoisting =
      ends.try_emplace({key, limbs}, backend, parameters, primes, key, limbs, limbs).first->second;
  const Items items{scratch, size_t{hoistingScratchUnits(key, limbs, 1)} * n,
                    static_cast<uint32_t>(from.size()), n};
  SumOfRotations kernel{hoisting.begin(from, lifts.at(key.basis.special).get(), items)};
  for (const auto [words, galois] : keys) {
    kernel.permutations.at(kernel.count) = sources.at(galois).get();
    kernel.keys.at(kernel.count++) = words;
  }
  hoisting.launch(kernel);
  hoisting.finish(to, items);
}

} // namespace ringsmith::ckks
