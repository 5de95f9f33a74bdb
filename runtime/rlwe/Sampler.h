#pragma once

#include "runtime/ring/Backend.h"
#include "runtime/rlwe/ErrorTable.h"
#include "runtime/rlwe/Random.h"
#include "runtime/rlwe/SecretKey.h"

namespace ringsmith {

/// The distributions of Security.h, on a back end.
class Sampler {
public:
  /// A call may ask for up to `mostPolys` polynomials.
  Sampler(Backend &backend, const Ring &ring, SecretRandom random, uint32_t mostPolys = 1);

  /// A ternary secret within `secretNormBound`. Synchronizes.
  SecretKey secretKey();
  /// Each writes so many small polynomials, one after another.
  void ternary(Word *small, uint32_t polys = 1);
  void error(Word *small, uint32_t polys = 1);
  /// Fills whole blocks of ChaCha20, for at least so many words.
  void keystream(Word *to, size_t words);
  /// Coefficient form. `scratch` has `SampleUniform::kRandomWords` units for each limb.
  void uniform(const PublicSeed &seed, LimbPrimes primes, Word *scratch, Word *to);

private:
  /// An odd ring's norm is taken on the host, and the other's on the back end.
  SecretKey drawOnHost();
  SecretKey drawOnBackend();
  [[nodiscard]] size_t errorRandomWords() const;

  Backend &backend;
  Ring ring;
  SecretRandom random;
  ErrorTable errorTable;
  Buffer thresholds;
  Buffer stream;
  Buffer twiddles; ///< This and the next are made for the first secret key.
  Buffer drawn;    ///< A secret, then the words of `FindLargeValues`.
};

} // namespace ringsmith
