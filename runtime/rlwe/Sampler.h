#pragma once

#include "runtime/ring/Backend.h"
#include "runtime/rlwe/ErrorTable.h"
#include "runtime/rlwe/Random.h"
#include "runtime/rlwe/SamplingKernels.h"
#include "runtime/rlwe/SecretKey.h"

namespace ringsmith {

/// The distributions of Security.h, on a back end.
class Sampler {
public:
  /// A call may ask for up to `mostPolys` polynomials.
  Sampler(Backend &backend, const Ring &ring, SecretRandom random, uint32_t mostPolys = 1);

  /// A ternary secret within `secretNormBound`. Synchronizes.
  SecretKey secretKey();
  /// A ternary secret with `kSparseWeight` coefficients other than 0, on a power-of-two ring.
  SecretKey sparseSecret();
  /// Each writes so many small polynomials, one after another.
  void ternary(Word *small, uint32_t polys = 1);
  void error(Word *small, uint32_t polys = 1);
  /// Fills whole blocks of ChaCha20, for at least so many words.
  void keystream(Word *to, size_t words);
  /// Coefficient form. `scratch` has `SampleUniform::kRandomWords` units for each limb.
  void uniform(const PublicSeed &seed, LimbPrimes primes, Word *scratch, Word *to);
  void uniform(std::span<const SeededPoly> polys, LimbPrimes primes, Word *scratch);

private:
  /// One Gaussian's constants, on the back end.
  struct Gaussian {
    Gaussian(Backend &backend, double deviation);

    template <typename Kernel>
    [[nodiscard]] Kernel kernel(const Word *random, Word *to) const;

    ErrorTable table;
    Buffer thresholds;
  };

  void addLineErrors(Word *small, uint32_t polys);
  /// A power-of-two ring's norm is taken on the back end, and any other's on the host.
  SecretKey drawOnHost();
  SecretKey drawOnBackend();
  [[nodiscard]] size_t errorRandomWords() const;

  Backend &backend;
  Ring ring;
  SecretRandom random;
  Gaussian coefficient;
  Buffer stream;
  std::vector<Gaussian> lineTerms; ///< On a decomposition ring, as `SampleLineErrors` lists them.
  Buffer lines;
  Buffer twiddles; ///< This and the next are made for the first secret key.
  Buffer drawn;    ///< A secret, then the words of `FindLargeValues`.
};

} // namespace ringsmith
