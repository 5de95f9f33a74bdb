// What `--parameters-from`, `--spare-depth` and `--resident` ask of the search for parameters.
#pragma once

#include "passes/Model/levelled/Dataflow.h"
#include "runtime/common/params/Parameters.h"
#include "runtime/common/params/PrimePool.h"

namespace ringsmith {

struct Reuse {
  /// Their ring, plaintext modulus and primes must stay, and their keys stay if they serve.
  std::optional<Parameters> given;
  /// For each input, if ciphertexts are given: the most limbs that it may need, and under CKKS the
  /// scale that it has, or 0 for any.
  std::vector<uint32_t> inputLimbs;
  std::vector<double> inputScales;
  /// The products that must still fit after the outputs.
  uint32_t spareDepth = 0;
  /// Whether the inputs are kept on the device, and evaluated many times.
  bool isResident = false;

  /// Whether every input that is used has enough limbs.
  [[nodiscard]] bool admits(const Dataflow &graph, std::span<const uint32_t> levels,
                            std::span<const uint32_t> limbsAtLevel) const;
  /// The primes of `candidates` that `given` does not have.
  [[nodiscard]] PrimePool freePrimes(std::span<const Prime> candidates) const;
  /// For the keys of `chain`: any given special primes, then the largest that fit `limitBits`.
  [[nodiscard]] std::vector<Prime> specialPrimes(std::span<const Prime> chain,
                                                 const PrimePool &free, double limitBits) const;
};

} // namespace ringsmith
