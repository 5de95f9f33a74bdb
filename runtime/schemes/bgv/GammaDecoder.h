#pragma once

#include "runtime/ring/Backend.h"

namespace ringsmith::bgv {

/// BEHZ's decryption in full RNS, from a phase to its message modulo each plaintext prime.
///
/// Let w be the centred value of x, the phase times `phaseScale`. A fast conversion gives
/// floor(gamma x / Q), less an overflow count, modulo T and gamma. Modulo gamma that is about
/// gamma w / Q, which is small: so it is known exactly, measures the noise, and can be taken out to
/// leave gamma round(x / Q). That is BFV's message, and BGV's is w = -Q round(x / Q) modulo T.
class GammaDecoder {
public:
  /// For phases with `limbs` limbs. The plaintext modulus must be a product of odd primes.
  GammaDecoder(Backend &backend, const Parameters &parameters, uint32_t limbs);

  /// `message` has a unit for each plaintext prime, and `scratch` one more. Some word of `check` is
  /// not 0 if the noise enters the spare bits.
  void decode(const Word *phase, Word *scratch, Word *message, std::span<Word> check) const;

private:
  Backend &backend;
  uint32_t dimension;
  uint32_t plainPrimes;
  Word limit;
  Converter divide;
  Converter correct;
};

} // namespace ringsmith::bgv
