// The search for the scheme, the ring, the plaintext modulus, the primes and the keys of a
// scheduled program on numbers.
#pragma once

#include "passes/Model/levelled/NumberGraph.h"
#include "passes/Model/levelled/Selection.h"

namespace ringsmith {

struct NumberRequest {
  const NumberGraph &program;
  std::vector<SchemeKind> schemes;
  std::vector<Ring> rings;
  uint64_t batchRows;
  unsigned securityBits; ///< 0 for no limit on the modulus.
  bool fitKeysToLevels;
  /// To find what could be met: so many bits less of precision, or of plaintext modulus.
  unsigned easedBits = 0;
  unsigned wordBits = 32;
  Protection protection = {};
  bool keepsKeys = false; ///< Whether given keys must serve.
};

/// Its cost is `predictedTime`.
struct NumberSelection : Selection {
  std::vector<uint32_t> levels;
  std::vector<Number> factors;
  size_t leastPreciseOutput = 0;
};

/// The cheapest parameters that are secure, precise enough and fail rarely enough, if there are
/// any.
std::optional<NumberSelection> selectParameters(const NumberRequest &request);

/// Whether the sparse secret is safe enough on that ring, and any given parameters can bootstrap.
bool mayBootstrap(const NumberGraph &program, const Ring &ring, unsigned securityBits);

/// The limbs modulo which BFV multiplies values of `limbs` limbs, if the chain has that many.
std::optional<uint32_t> wideLimbs(std::span<const Prime> chain, uint32_t limbs, Real wideSize);

} // namespace ringsmith
