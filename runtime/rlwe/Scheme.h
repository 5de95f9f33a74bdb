#pragma once

#include "runtime/ring/Backend.h"
#include "runtime/rlwe/Random.h"
#include "runtime/rlwe/SecretKey.h"
#include "runtime/rlwe/slots/NumberCodec.h"

namespace ringsmith {

/// A ciphertext of degree 1, in coefficient form on the back end. Only the first
/// `Parameters::polys` of its polynomials count.
struct Ciphertext {
  std::array<Word *, 2> polys;
  uint32_t limbs;
};

struct SlotRange {
  uint32_t begin;
  uint32_t end;
};

/// The words that hold one bit for each slot, slot 0 lowest.
inline size_t packedSlotWords(const Ring &ring) { return (ring.slots() + 31) / 32; }

/// Under the secret key, c1 is uniform, so a seed can stand for it.
class SeededEncryption {
public:
  virtual ~SeededEncryption() = default;

  /// Each seed serves one encryption only.
  virtual void encryptWithSeed(const Word *message, const PublicSeed &seed,
                               const Ciphertext &to) = 0;
  /// Writes the first `to.limbs` limbs of c1.
  virtual void expandSeed(const PublicSeed &seed, const Ciphertext &to) = 0;
  /// The same for many, in fewer launches.
  virtual void expandSeeds(std::span<const SeededPoly> polys, uint32_t limbs) = 0;
};

/// What a scheme does apart from evaluation, all on one back end.
///
/// A key is sent as pairs of a public seed and a "body" in coefficient form. As on the back end,
/// calls may return early: host memory must stay untouched until it synchronizes.
class Scheme {
public:
  virtual ~Scheme() = default;

  [[nodiscard]] virtual SecretKey drawSecretKey() = 0;
  /// Needed to make other keys and to decrypt.
  virtual void useSecretKey(const SecretKey &key) = 0;

  /// `body` has the limbs of `publicKeyBasis`.
  virtual void makePublicKey(const PublicSeed &seed, Word *body) = 0;
  /// From now on, `encrypt` takes this key rather than the secret one.
  virtual void usePublicKey(const PublicSeed &seed, const Word *body) = 0;

  virtual void makeKeyDigit(const KeyShape &shape, uint32_t digit, const PublicSeed &seed,
                            Word *body) = 0;
  /// Writes the digit as `KeyShape` lays it out. `to` may be host memory.
  virtual void expandKeyDigit(const KeyShape &shape, const PublicSeed &seed, const Word *body,
                              Word *to) = 0;

  /// A message and a result are host memory. For bits, a message is `packedSlotWords`, and a result
  /// begins with a word for each slot. For numbers, `numberCodec` writes and reads them.
  [[nodiscard]] virtual size_t messageWords() const = 0;
  [[nodiscard]] virtual size_t resultWords() const = 0;
  /// Null for bits.
  [[nodiscard]] virtual const NumberCodec *numberCodec() const = 0;

  /// Writes a plaintext in coefficient form.
  virtual void encode(const Word *message, uint32_t limbs, Word *to) = 0;
  virtual void encrypt(const Word *message, const Ciphertext &to) = 0;
  /// Adds `count` messages to as many ciphertexts, by their c0 in coefficient form. The messages
  /// follow each other, and so do the polynomials.
  virtual void addToPhases(const Word *messages, uint32_t count, uint32_t limbs, Word *c0s) = 0;
  /// Makes these slots of a message for `addToPhases` uniform. Under CKKS there is no such thing.
  virtual void randomizeSlots(std::span<const SlotRange> slots, SecretRandom &random,
                              Word *message) const {}
  /// Null if the scheme has no such thing.
  [[nodiscard]] virtual SeededEncryption *seeded() { return nullptr; }
  virtual void decrypt(const Ciphertext &from, Word *result) = 0;
  /// Whether the noise of a decryption left the spare bits free. If not, its slots mean nothing.
  [[nodiscard]] virtual bool isTrusted(const Word *result) const = 0;

  /// log2 of the greatest coordinate of the noise in the canonical embedding, not divided by the
  /// scaling factor. BGV's includes the message, and of CKKS's only the imaginary part is seen.
  /// Exact up to a good way past `log2Expected`. Synchronizes.
  [[nodiscard]] virtual double measureNoise(const Ciphertext &from, double log2Expected) = 0;
};

} // namespace ringsmith
