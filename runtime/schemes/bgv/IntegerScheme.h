#pragma once

#include "runtime/rlwe/RingLwe.h"

namespace ringsmith::bgv {

/// What a phase is multiplied by to give it BGV's form, modulo q: T for BFV, and 1 for BGV.
inline Word phaseScale(const Parameters &parameters, Word q) {
  return parameters.scheme == SchemeKind::Bfv ? parameters.plainModulo(q) : 1;
}

/// BGV and BFV on numbers, which are one scheme up to a scalar. With [x] centred modulo
/// T, BFV's phase is round(Q m / T) + e = (Q m + [-Q m]) / T + e. So modulo Q, T times that is
/// [-Q m] + T e: the phase of BGV with the scaling factor -Q.
///
/// A result is `payloadWords`, then `kCheckWords` that are 0 if the spare bits were free.
class IntegerScheme : public RingLwe, public NumberCodec {
public:
  IntegerScheme(Backend &backend, const Parameters &parameters, SecretRandom random,
                size_t payloadWords);

  [[nodiscard]] size_t resultWords() const final { return payloadWords + kCheckWords; }
  [[nodiscard]] const NumberCodec *numberCodec() const final { return this; }
  [[nodiscard]] bool isTrusted(const Word *result) const final;
  double measureNoise(const Ciphertext &from, double log2Expected) final;

protected:
  /// The scaling factor that the form of BGV adds: -Q for BFV, and 1 for BGV.
  [[nodiscard]] Integer phaseFactor(uint32_t limbs) const;
  /// These two are modulo T.
  [[nodiscard]] Integer centred(const Integer &value) const;
  [[nodiscard]] Integer inverse(const Integer &value) const;
  static Word residue(const Integer &value, Word q) {
    return static_cast<Word>(mpz_fdiv_ui(value.get_mpz_t(), q));
  }

  const Integer plainModulus;
  const size_t payloadWords;
};

/// The one of those below that suits the ring and the plaintext modulus.
std::unique_ptr<Scheme> open(Backend &backend, const Parameters &parameters, SecretRandom random);
/// A slot for each coefficient, and one for the whole polynomial. See `Parameters::plain`.
std::unique_ptr<Scheme> openSlots(Backend &backend, const Parameters &parameters,
                                  SecretRandom random);
std::unique_ptr<Scheme> openOneSlot(Backend &backend, const Parameters &parameters,
                                    SecretRandom random);
/// A decomposition ring, which has 32-bit words.
std::unique_ptr<Scheme> openPeriodSlots(Backend &backend, const Parameters &parameters,
                                        SecretRandom random);

} // namespace ringsmith::bgv
