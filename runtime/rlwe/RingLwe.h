#pragma once

#include "runtime/rlwe/RingScheme.h"

namespace ringsmith {

/// What BGV, BFV and CKKS share: keys, and encryptions of 0 whose phase c0 + c1 s is a small
/// multiple of `Parameters::noiseStep`. A scheme adds its message to that, and reads it from there.
///
/// `overheadBytes` counts on its buffers: 6 more units a limb on a padded ring, and otherwise 4.
class RingLwe : public RingScheme, private SeededEncryption {
public:
  using RingScheme::RingScheme;

  SecretKey drawSecretKey() final { return sampler.secretKey(); }
  void useSecretKey(const SecretKey &key) final;
  void makePublicKey(const PublicSeed &seed, Word *body) final;
  void usePublicKey(const PublicSeed &seed, const Word *body) final;
  void makeKeyDigit(const KeyShape &shape, uint32_t digit, const PublicSeed &seed,
                    Word *body) final;
  void expandKeyDigit(const KeyShape &shape, const PublicSeed &seed, const Word *body,
                      Word *to) final;
  void encrypt(const Word *message, const Ciphertext &to) final;
  SeededEncryption *seeded() final { return this; }

protected:
  Word *computePhase(const Ciphertext &from, uint32_t limbs) final;

private:
  void encryptWithSeed(const Word *message, const PublicSeed &seed, const Ciphertext &to) final;
  void expandSeed(const PublicSeed &seed, const Ciphertext &to) final;
  void expandSeeds(std::span<const SeededPoly> polys, uint32_t limbs) final;

  /// In NTT form, the s' of `KeyShape`.
  const Word *secretFor(uint32_t galois);
  /// Leaves -poly * s' as the product.
  void multiplyByMinusSecret(const Word *poly, Basis basis, const Word *key);
  /// Writes `half` times the operand, plus an error, over any special prime of `basis`.
  void maskWithPublicKey(const Word *half, Basis basis, Word *to);
  /// Writes the seed's polynomial a to `uniform`, and leaves -a s' as the product.
  void maskWithSecret(const PublicSeed &seed, Basis basis, const Word *key, Word *uniform);
  void drawSparseSecret();

  Buffer smallSecret;
  Buffer secret;       ///< In NTT form, as are the rest.
  Buffer sparseSecret; ///< Only while its keys are made.
  Buffer movedSecret;
  uint32_t movedBy = 0; ///< The automorphism that `movedSecret` is for, if not 0.
  std::array<Buffer, 2> publicKey;
  std::map<uint32_t, Converter> specialDivisions; ///< By the limbs that they keep.
};

} // namespace ringsmith
