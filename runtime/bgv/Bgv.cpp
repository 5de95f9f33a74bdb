// BGV with plaintext modulus 2: (c0, c1) decrypts to c0 + c1 s, centred, modulo 2.
#include "runtime/bgv/Noise.h"
#include "runtime/bgv/Sampler.h"
#include "runtime/bgv/SlotCodec.h"
#include "runtime/params/Security.h"
#include "runtime/ring/Transfer.h"
#include "runtime/scheme/Scheme.h"
#include "runtime/scheme/SecretBuffer.h"

namespace ringsmith::bgv {
namespace {

enum class Sign { Plus, Minus };

/// Its buffers take 12 units a limb, which `overheadBytes` counts on.
class Bgv final : public Scheme {
public:
  Bgv(Backend &backend, const Parameters &parameters, SecretRandom random)
      : backend(backend), parameters(parameters), ring(parameters.ring),
        unit(static_cast<uint32_t>(ring.unitWords())), nttSize(2 * unit),
        polyWords(size_t{unit} * parameters.fullBasis().limbs()), primes(backend, parameters),
        sampler(backend, ring, std::move(random)), codec(backend, ring),
        small(allocateSecret(backend, std::max<size_t>(ring.index(), kCheckWords))),
        operand(allocateSecret(backend, 2 * polyWords)),
        work(allocateSecret(backend, 4 * polyWords)) {}

  SecretKey drawSecretKey() override { return sampler.secretKey(); }

  void useSecretKey(const SecretKey &key) override {
    if (!secret)
      secret = allocateSecret(backend, 2 * polyWords);
    backend.copy(key.coefficients.data(), small.get(), ring.index());
    transformSmall(parameters.fullBasis(), secret.get());
    backend.synchronize();
  }

  void makePublicKey(const PublicSeed &seed, Word *body) override {
    const Basis basis = chainBasis();
    maskWithSecret(seed, basis, body);
    finishProduct(basis, body);
    addEvenError(basis, body);
  }

  void usePublicKey(const PublicSeed &seed, const Word *body) override {
    const Basis basis = chainBasis();
    for (Buffer &half : publicKey)
      half = backend.allocate(size_t{nttSize} * basis.limbs());
    forward(body, publicKey[0].get(), basis);
    sampler.uniform(seed, primes.of(basis), work.get(), operand.get());
    forward(operand.get(), publicKey[1].get(), basis);
  }

  void makeKeyDigit(const KeyShape &shape, uint32_t digit, const PublicSeed &seed,
                    Word *body) override {
    maskWithSecret(seed, shape.basis, body);
    const uint32_t end = std::min((digit + 1) * shape.digitLimbs, shape.basis.chain);
    for (size_t limb = size_t{digit} * shape.digitLimbs; limb < end; ++limb) {
      const Word q = parameters.chain[limb];
      Word special = 1;
      for (const Word p : std::span(parameters.special).first(shape.basis.special))
        special = mulModSlow(special, p, q);
      backend.run(
          overGrid(1, nttSize,
                   AddScaledSquare{makeModulus(q), makeShoupFactor(special, q),
                                   secret.get() + limb * nttSize, product() + limb * nttSize}));
    }
    finishProduct(shape.basis, body);
    addEvenError(shape.basis, body);
  }

  void expandKeyDigit(const KeyShape &shape, const PublicSeed &seed, const Word *body,
                      Word *to) override {
    const size_t words = size_t{nttSize} * shape.basis.limbs();
    forward(body, product(), shape.basis);
    backend.copy(product(), to, words);
    sampler.uniform(seed, primes.of(shape.basis), work.get(), operand.get());
    forward(operand.get(), product(), shape.basis);
    backend.copy(product(), to + words, words);
  }

  void encode(const Word *bits, uint32_t limbs, Word *to) override {
    backend.zero(small.get(), ring.index());
    codec.addEncoding(bits, small.get());
    backend.zero(to, size_t{limbs} * unit);
    addSmall({limbs, 0}, to);
  }

  void encrypt(const Word *bits, const Ciphertext &to) override {
    const Basis basis{to.limbs, 0};
    if (publicKey[0]) { // (b u + 2 e0 + message, a u + 2 e1)
      sampler.ternary(small.get());
      transformSmall(basis, operand.get());
      multiplyOperand(Sign::Plus, publicKey[1].get(), basis);
      finishProduct(basis, to.polys[1]);
      addEvenError(basis, to.polys[1]);
      multiplyOperand(Sign::Plus, publicKey[0].get(), basis);
    } else { // (-a s + 2 e + message, a)
      maskWithSecret(PublicSeed::fresh(), basis, to.polys[1]);
    }
    finishProduct(basis, to.polys[0]);
    sampler.evenError(small.get());
    codec.addEncoding(bits, small.get());
    addSmall(basis, to.polys[0]);
  }

  void decrypt(const Ciphertext &from, Word *result) override {
    Ciphertext last = from;
    if (from.limbs > 1) { // Then there are at least 8 units of work, and one limb needs 4.
      last = {{work.get() + 4 * size_t{unit}, work.get() + 5 * size_t{unit}}, 1};
      const std::array<PolyMove, 2> moves{
          {{from.polys[0], last.polys[0]}, {from.polys[1], last.polys[1]}}};
      backend.modSwitch(moves, from.limbs, 1);
    }
    Word *phase = computePhase(last, 1);
    const Word q = parameters.chain.front();
    backend.run(overGrid(1, ring.dimension(), CentredParity{q, q / 2 >> kSpareBits, phase}));
    codec.decode(phase, result);
    backend.run(
        overGrid(1, kCheckWords, StridedOr{phase, ring.dimension(), kCheckWords, small.get()}));
    backend.copy(small.get(), result + ring.slots(), kCheckWords);
  }

  [[nodiscard]] bool isTrusted(const Word *result) const override {
    Word any = 0;
    for (const Word word : std::span(result + ring.slots(), kCheckWords))
      any |= word;
    return any >> 1 == 0;
  }

  double measureNoise(const Ciphertext &from, double log2Expected) override {
    const uint32_t limbs = limbsToMeasure(parameters, from.limbs, log2Expected);
    SecretVector<Word> phase(size_t{limbs} * unit);
    backend.copy(computePhase(from, limbs), phase.data(), phase.size());
    backend.synchronize();
    return log2Norm(parameters, phase);
  }

private:
  [[nodiscard]] Basis chainBasis() const { return {parameters.fullBasis().chain, 0}; }
  [[nodiscard]] Word *product() const { return work.get(); }

  void forward(const Word *from, Word *to, Basis basis) {
    backend.forward(std::array{PolyMove{from, to}}, basis);
  }

  void multiplyOperand(Sign sign, const Word *factor, Basis basis) {
    backend.run(overGrid(basis.limbs(), nttSize,
                         Multiply{primes.of(basis), nttSize, sign == Sign::Minus, operand.get(),
                                  factor, product()}));
  }

  void finishProduct(Basis basis, Word *to) {
    backend.inverse(std::array{PolyMove{product(), to}}, basis,
                    product() + size_t{nttSize} * basis.limbs());
  }

  void addSmall(Basis basis, Word *to) {
    backend.run(overGrid(basis.limbs(), ring.dimension(),
                         AddSmall{primes.of(basis), ring.dimension(), unit, small.get(), to}));
  }

  void addEvenError(Basis basis, Word *to) {
    sampler.evenError(small.get());
    addSmall(basis, to);
  }

  /// Takes `small` to NTT form.
  void transformSmall(Basis basis, Word *to) {
    backend.zero(work.get(), size_t{unit} * basis.limbs());
    addSmall(basis, work.get());
    forward(work.get(), to, basis);
  }

  /// Leaves -poly * s as the product.
  void multiplyByMinusSecret(const Word *poly, Basis basis) {
    if (!secret)
      throw std::logic_error("BGV was asked for work that needs the secret key, and has none");
    forward(poly, operand.get(), basis);
    multiplyOperand(Sign::Minus, secret.get(), basis);
  }

  /// Writes the seed's polynomial a to `uniform`, and leaves -a s as the product.
  void maskWithSecret(const PublicSeed &seed, Basis basis, Word *uniform) {
    sampler.uniform(seed, primes.of(basis), work.get(), uniform);
    multiplyByMinusSecret(uniform, basis);
  }

  /// Returns c0 + c1 s on the first `limbs` limbs, in `operand`.
  Word *computePhase(const Ciphertext &from, uint32_t limbs) {
    const Basis basis{limbs, 0};
    multiplyByMinusSecret(from.polys[1], basis);
    finishProduct(basis, operand.get());
    backend.run(
        overGrid(limbs, unit, SubtractFrom{primes.of(basis), unit, from.polys[0], operand.get()}));
    return operand.get();
  }

  Backend &backend;
  Parameters parameters;
  Ring ring;
  uint32_t unit;
  uint32_t nttSize;
  size_t polyWords; ///< Of a polynomial in coefficient form with every limb.
  PrimeTable primes;
  Sampler sampler;
  SlotCodec codec;
  Buffer small;
  Buffer operand; ///< One factor in NTT form.
  Buffer work;    ///< A product and the scratch of its inverse NTT, or a keystream.
  Buffer secret;  ///< In NTT form, as is the public key.
  std::array<Buffer, 2> publicKey;
};

std::unique_ptr<Scheme> open(Backend &backend, const Parameters &parameters, SecretRandom random) {
  return std::make_unique<Bgv>(backend, parameters, std::move(random));
}

} // namespace
} // namespace ringsmith::bgv

constinit const RsScheme rs_scheme_bgv = {"bgv", ringsmith::bgv::open};
