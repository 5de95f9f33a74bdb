#pragma once

#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/Sampler.h"
#include "runtime/rlwe/Scheme.h"

namespace ringsmith {

/// What every levelled scheme shares: room for one product, and the steps that keys and encryptions
/// are made of. A ciphertext's *phase* is its message plus a small multiple of
/// `Parameters::noiseStep`.
///
/// `overheadBytes` counts on its buffers: 6 units a limb on a padded ring, and otherwise 4.
class RingScheme : public Scheme {
public:
  RingScheme(Backend &backend, const Parameters &parameters, SecretRandom random);

  void encode(const Word *message, uint32_t limbs, Word *to) final;
  void addToPhases(const Word *messages, uint32_t count, uint32_t limbs, Word *c0s) override {
    for (size_t i = 0; i < count; ++i)
      addMessage(messages + i * messageWords(), Use::Phase, limbs, c0s + i * limbs * unit);
  }

protected:
  /// Words of a result into which a search of all coefficients for too much noise is folded.
  static constexpr uint32_t kCheckWords = 256;
  enum class Use { Plaintext, Phase };
  enum class Sign { Plus, Minus };

  /// Adds a message to a polynomial in coefficient form. It may overwrite `spare`.
  virtual void addMessage(const Word *message, Use use, uint32_t limbs, Word *to) = 0;
  /// Returns the phase on the first `limbs` limbs, in `spare`.
  virtual Word *computePhase(const Ciphertext &from, uint32_t limbs) = 0;

  /// The phase on the host, on as many limbs as `limbsToMeasure` gives. Synchronizes.
  SecretVector<Word> downloadPhase(const Ciphertext &from, double log2Expected);
  /// The ciphertext at one limb, valid until the next phase has been computed.
  Ciphertext switchToFirstPrime(const Ciphertext &from);
  /// Adds the polynomial in `small`. This and the next may overwrite the product.
  void addSmall(Basis basis, Word *to) { addSmall(small.get(), ones, basis, to); }
  /// On a ring that is not padded, adds `count` small polynomials to as many others.
  void addSmalls(const Word *from, uint32_t count, Basis basis, Word *to);
  void addError(Basis basis, Word *to);
  /// Room for a polynomial, wiped when the scheme ends.
  [[nodiscard]] Word *spare() const { return operand.get(); }

  [[nodiscard]] Word *product() const { return work.get(); }
  void forward(const Word *from, Word *to, Basis basis);
  /// Takes a small polynomial to NTT form.
  void transformSmall(const Word *from, Basis basis, Word *to);
  /// Makes the product. `factor` is in NTT form, and laid out for all the primes.
  void multiplyOperand(Sign sign, const Word *factor, Basis basis);
  /// Adds to the product, on the limbs of a key's digit, P times `secret` or its square.
  void addToDigit(const KeyShape &shape, uint32_t digit, const Word *secret, bool squares);
  void finishProduct(Basis basis, Word *to);

  Backend &backend;
  const Parameters parameters;
  const Ring ring;
  const uint32_t unit;
  const PrimeTable primes;
  const Buffer small;
  const uint32_t nttSize;
  const size_t nttWords; ///< The words of a polynomial in NTT form with every limb.
  Sampler sampler;
  const Buffer operand; ///< One factor in NTT form.
  const Buffer work;    ///< A product and the scratch of its inverse NTT, or a keystream.

private:
  void addSmall(const Word *from, const Buffer &factors, Basis basis, Word *to);

  Buffer ones; ///< This and the next are factors for `AddSmall`.
  Buffer noiseSteps;
  std::map<uint32_t, Buffer> specialProducts; ///< The factors of so many special primes.
};

} // namespace ringsmith
