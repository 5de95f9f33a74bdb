#pragma once

#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/Scheme.h"

#include <map>

namespace ringsmith::switching {

/// From the slots of a CKKS ciphertext to LWE ciphertexts of a small dimension.
///
/// A product with a polynomial of cosines moves one slot to the constant coefficient, and scales it
/// so that a whole turn is the modulus. The result is switched to the first prime, and then to a
/// secret in X^(N / width), under which that coefficient has a mask of `width` words. No level is
/// spent, and the work follows the number of rows.
class Extractor {
public:
  Extractor(Backend &backend, const Parameters &parameters, uint32_t width);

  /// Draws the small secret, and returns it. `key` gets a ciphertext of one limb for each digit.
  static SecretVector<Word> makeKey(Backend &backend, const Parameters &parameters, uint32_t width,
                                    const SecretKey &secret, std::vector<Word> &key);
  void useKey(const std::vector<Word> &key);

  /// Writes `count` ciphertexts, for the slots from `first` on. `work` has `lookup::workUnits`.
  void extract(std::array<const Word *, 2> from, uint32_t limbs, double factor, uint32_t first,
               uint32_t count, std::span<Word> work, uint32_t *to);

private:
  [[nodiscard]] std::vector<Word> makeCosines(uint32_t limbs, double factor) const;
  void prepareCosines(uint32_t limbs, double factor);
  /// `operand` is in NTT form.
  void extractSome(const Word *operand, uint32_t limbs, uint32_t first, uint32_t count, Word *work,
                   uint32_t *to);

  Backend &backend;
  const Parameters &parameters;
  uint32_t unit;
  uint32_t width;
  PrimeTable primes;
  Buffer powers;
  Buffer digitKeys; ///< In NTT form.
  Buffer cosines;
  std::pair<uint32_t, double> cosinesFor; ///< Their limbs and factor.
  /// On the host, as making them takes about as long as a bootstrap.
  std::map<std::pair<uint32_t, double>, std::vector<Word>> keptCosines;
};

} // namespace ringsmith::switching
