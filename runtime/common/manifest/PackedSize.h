// In a file, each coefficient takes only the bits of its prime.
#pragma once

#include "runtime/common/params/GateParameters.h"
#include "runtime/common/params/Parameters.h"

#include <bit>

namespace ringsmith {

inline uint64_t packedLimbBytes(const Ring &ring, Prime prime) {
  return (uint64_t{ring.dimension()} * std::bit_width(prime) + 7) / 8;
}

inline uint64_t packedPolyBytes(const Parameters &parameters, Basis basis) {
  uint64_t bytes = 0;
  for (const Prime prime : parameters.primes(basis))
    bytes += packedLimbBytes(parameters.ring, prime);
  return bytes;
}

/// Under a scheme of gates: the bytes of the records of so many wires and rows. `Count` is a type
/// that holds them.
template <typename Count>
Count wireBytes(const GateParameters &gates, WireLayout layout, uint64_t wires, uint64_t rows) {
  const uint32_t rest = rows % gates.rows;
  const uint64_t batches = rows / gates.rows;
  return Count(batches) * Count(gates.batchBytes(layout, wires, gates.rows)) +
         Count(rest == 0 ? 0 : gates.batchBytes(layout, wires, rest));
}

} // namespace ringsmith
