#pragma once

#include "runtime/schemes/ckks/Hoisting.h"

#include <map>

namespace ringsmith::ckks {

/// Adds several rotations to each ciphertext, for little more than the price of one. That takes
/// three steps of a sum over slots at once. All its memory is taken at the start.
class RotationSums {
public:
  RotationSums(Backend &backend, const Parameters &parameters, const PrimeTable &primes);

  /// `keys` are the circuit's, and have the shape `key`.
  void add(std::span<const Ciphertext> from, std::span<const Ciphertext> to, const KeyShape &key,
           std::span<const SwitchKey> keys, Word *scratch);

private:
  Backend &backend;
  const Parameters &parameters;
  const PrimeTable &primes;
  std::map<uint32_t, Buffer> sources; ///< By automorphism.
  std::map<uint32_t, Buffer> lifts;   ///< By the number of special primes.
  std::map<std::pair<KeyShape, uint32_t>, Hoisting> ends;
};

} // namespace ringsmith::ckks
