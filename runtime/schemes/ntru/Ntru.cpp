// The single-key scheme of Lopez-Alt, Tromer and Vaikuntanathan. It is not secure: see Unsafe.cpp.
//
// With u and g ternary, the secret is f = 2u + 1 and the public key h = 2g / f. A ciphertext is the
// one polynomial c = h s + 2e + message, and its phase is f c. The key's file holds u.
//
// No key has a uniform half, so public seeds go unused.
#include "runtime/device/SecretBuffer.h"
#include "runtime/schemes/Entry.h"
#include "runtime/schemes/bgv/BitScheme.h"
#include "runtime/schemes/ntru/Inverse.h"

namespace ringsmith::ntru {
namespace {

/// `overheadBytes` counts on its buffers: up to 10 more units a limb, while it inverts.
class Ltv : public RingScheme {
public:
  using RingScheme::RingScheme;

  SecretKey drawSecretKey() final {
    for (;;) {
      SecretKey key = sampler.secretKey();
      useSecretKey(key);
      if (makeOwnKey())
        return key;
    }
  }

  void useSecretKey(const SecretKey &key) final {
    if (std::exchange(fingerprint, key.fingerprint()) == key.fingerprint())
      return; // Keeps h, which took an inversion.
    ownKey.reset();
    if (!secret)
      secret = allocateSecret(backend, nttWords);
    transformDoubled(key, 1, secret.get());
  }

  void makePublicKey(const PublicSeed & /*seed*/, Word *body) final {
    const Word *h = ownKeyOrThrow();
    backend.copy(h + nttWords, body, size_t{unit} * parameters.ciphertextLimbs());
  }

  void usePublicKey(const PublicSeed & /*seed*/, const Word *body) final {
    publicKey = backend.allocate(size_t{nttSize} * parameters.ciphertextLimbs());
    forward(body, publicKey.get(), {parameters.ciphertextLimbs(), 0});
  }

  void makeKeyDigit(const KeyShape &shape, uint32_t digit, const PublicSeed & /*seed*/,
                    Word *body) final {
    mask(ownKeyOrThrow(), shape.basis);
    addToDigit(shape, digit, secret.get(), false);
    finishProduct(shape.basis, body);
    addError(shape.basis, body);
  }

  void expandKeyDigit(const KeyShape &shape, const PublicSeed & /*seed*/, const Word *body,
                      Word *to) final {
    forward(body, work.get(), shape.basis);
    backend.copy(work.get(), to, size_t{nttSize} * shape.basis.limbs());
  }

  void encrypt(const Word *message, const Ciphertext &to) final {
    const Basis basis{to.limbs, 0};
    mask(publicKey ? publicKey.get() : ownKeyOrThrow(), basis);
    finishProduct(basis, to.polys[0]);
    addError(basis, to.polys[0]);
    addMessage(message, Use::Phase, to.limbs, to.polys[0]);
  }

protected:
  Word *computePhase(const Ciphertext &from, uint32_t limbs) final {
    const Basis basis{limbs, 0};
    forward(from.polys[0], operand.get(), basis);
    multiplyOperand(Sign::Plus, secretOrThrow(), basis);
    finishProduct(basis, operand.get());
    return operand.get();
  }

private:
  /// Takes 2 `ternary` + `constant` to NTT form, on every limb.
  void transformDoubled(SecretKey ternary, Word constant, Word *to) {
    for (Word &coefficient : ternary.coefficients)
      coefficient *= 2;
    ternary.coefficients[0] += constant;
    backend.copy(ternary.coefficients.data(), small.get(), smallWords(ring));
    backend.synchronize();
    transformSmall(small.get(), parameters.fullBasis(), to);
  }

  /// Leaves h s as the product, for a fresh s.
  void mask(const Word *h, Basis basis) {
    sampler.ternary(small.get());
    transformSmall(small.get(), basis, operand.get());
    multiplyOperand(Sign::Plus, h, basis);
  }

  /// Fails if f has no inverse.
  bool makeOwnKey() {
    const Basis basis = parameters.fullBasis();
    Buffer h = allocateSecret(backend, nttWords + nttWords / 2);
    Word *coefficients = h.get() + nttWords;
    transformDoubled({SecretVector<Word>(smallWords(ring))}, 1, operand.get());
    multiplyOperand(Sign::Plus, secretOrThrow(), basis);
    finishProduct(basis, coefficients); // 1 times f.
    if (!invert(backend, parameters, coefficients, work.get()))
      return false;
    forward(coefficients, h.get(), basis);
    transformDoubled(sampler.secretKey(), 0, operand.get());
    multiplyOperand(Sign::Plus, h.get(), basis);
    finishProduct(basis, coefficients);
    forward(coefficients, h.get(), basis);
    ownKey = std::move(h);
    return true;
  }

  const Word *ownKeyOrThrow() {
    if (!ownKey && !makeOwnKey())
      throw Error(Status::BadInput, "this secret key has no inverse modulo one of the program's "
                                    "primes; make a new one with keygen");
    return ownKey.get();
  }

  [[nodiscard]] const Word *secretOrThrow() const {
    if (!secret)
      throw std::logic_error("a scheme was asked for work that needs the secret key, and has none");
    return secret.get();
  }

  std::string fingerprint;
  Buffer secret;    ///< f in NTT form.
  Buffer ownKey;    ///< An h made from it, on every limb: in NTT form, then in coefficient form.
  Buffer publicKey; ///< The h that was given, in NTT form.
};

} // namespace
} // namespace ringsmith::ntru

constinit const RsScheme rs_scheme_ntru = {ringsmith::bits::BitScheme<ringsmith::ntru::Ltv>::open};
