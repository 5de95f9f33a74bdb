#include "runtime/rlwe/RingLwe.h"

#include "runtime/common/manifest/PublicKeyBasis.h"
#include "runtime/device/SecretBuffer.h"
#include "runtime/ring/ElementKernels.h"
#include "runtime/rlwe/SamplingKernels.h"

#include <ranges>
#include <utility>

namespace ringsmith {

void RingLwe::useSecretKey(const SecretKey &key) {
  if (!secret) {
    smallSecret = allocateSecret(backend, smallWords(ring));
    secret = allocateSecret(backend, nttWords);
  }
  movedBy = 0;
  backend.copy(key.coefficients.data(), smallSecret.get(), smallWords(ring));
  transformSmall(smallSecret.get(), parameters.fullBasis(), secret.get());
  backend.synchronize();
}

void RingLwe::makePublicKey(const PublicSeed &seed, Word *body) {
  const Basis basis = publicKeyBasis(parameters);
  maskWithSecret(seed, basis, secretFor(0), body);
  finishProduct(basis, body);
  addError(basis, body);
}

void RingLwe::usePublicKey(const PublicSeed &seed, const Word *body) {
  const Basis basis = publicKeyBasis(parameters);
  for (Buffer &half : publicKey)
    half = backend.allocate(size_t{nttSize} * basis.limbs());
  sampler.uniform(seed, primes.of(basis), work.get(), operand.get());
  backend.forward(
      std::array<PolyMove, 2>{{{body, publicKey[0].get()}, {operand.get(), publicKey[1].get()}}},
      basis);
}

void RingLwe::makeKeyDigit(const KeyShape &shape, uint32_t digit, const PublicSeed &seed,
                           Word *body) {
  using enum KeyShape::Sparse;
  if (shape.sparse == From && !sparseSecret)
    throw std::logic_error("the keys from the sparse secret must follow the key to it");
  if (shape.sparse == To)
    drawSparseSecret();
  maskWithSecret(seed, shape.basis,
                 shape.sparse == To ? sparseSecret.get() : secretFor(shape.galois), body);
  addToDigit(shape, digit, shape.sparse == From ? sparseSecret.get() : secretFor(0),
             shape.galois == 0 && shape.sparse == No);
  finishProduct(shape.basis, body);
  addError(shape.basis, body);
  // Each of its keys has one digit, and nothing else ever needs it.
  if (shape.sparse == From &&
      shape == *std::ranges::find(std::views::reverse(parameters.keys), From, &KeyShape::sparse)) {
    backend.synchronize();
    sparseSecret.reset();
  }
}

void RingLwe::drawSparseSecret() {
  const SecretKey drawn = sampler.sparseSecret();
  sparseSecret = allocateSecret(backend, nttWords);
  backend.copy(drawn.coefficients.data(), small.get(), smallWords(ring));
  transformSmall(small.get(), parameters.fullBasis(), sparseSecret.get());
  backend.synchronize();
}

void RingLwe::expandKeyDigit(const KeyShape &shape, const PublicSeed &seed, const Word *body,
                             Word *to) {
  const size_t words = size_t{nttSize} * shape.basis.limbs();
  sampler.uniform(seed, primes.of(shape.basis), work.get(), operand.get());
  backend.forward(
      std::array<PolyMove, 2>{{{body, work.get()}, {operand.get(), work.get() + words}}},
      shape.basis);
  backend.copy(work.get(), to, 2 * words);
}

void RingLwe::encrypt(const Word *message, const Ciphertext &to) {
  if (!publicKey[0])
    return encryptWithSeed(message, PublicSeed::fresh(), to);
  // (b u + e0 + message, a u + e1)
  const Basis basis{to.limbs, publicKeyBasis(parameters).special};
  sampler.ternary(small.get());
  transformSmall(small.get(), basis, operand.get());
  for (const size_t k : {1, 0})
    maskWithPublicKey(publicKey[k].get(), basis, to.polys[k]);
  addMessage(message, Use::Phase, to.limbs, to.polys[0]);
}

void RingLwe::encryptWithSeed(const Word *message, const PublicSeed &seed, const Ciphertext &to) {
  // (-a s + e + message, a)
  const Basis basis{to.limbs, 0};
  maskWithSecret(seed, basis, secretFor(0), to.polys[1]);
  finishProduct(basis, to.polys[0]);
  addError(basis, to.polys[0]);
  addMessage(message, Use::Phase, to.limbs, to.polys[0]);
}

void RingLwe::expandSeed(const PublicSeed &seed, const Ciphertext &to) {
  sampler.uniform(seed, primes.of({to.limbs, 0}), work.get(), to.polys[1]);
}

void RingLwe::expandSeeds(std::span<const SeededPoly> polys, uint32_t limbs) {
  sampler.uniform(polys, primes.of({limbs, 0}), work.get());
}

void RingLwe::maskWithPublicKey(const Word *half, Basis basis, Word *to) {
  // A power-of-two ring has a third unit of work for each limb.
  Word *masked = basis.special == 0 ? to : work.get() + 2 * nttWords;
  multiplyOperand(Sign::Plus, half, basis);
  finishProduct(basis, masked);
  addError(basis, masked);
  if (basis.special == 0)
    return;
  Converter &divide = specialDivisions[basis.chain];
  if (!divide)
    divide = backend.prepare(makeModDown(parameters, basis, basis.chain));
  divide(std::array{PolyMove{masked, to}});
}

Word *RingLwe::computePhase(const Ciphertext &from, uint32_t limbs) {
  const Basis basis{limbs, 0};
  multiplyByMinusSecret(from.polys[1], basis, secretFor(0));
  finishProduct(basis, operand.get());
  backend.run(
      overGrid(limbs, unit, SubtractFrom{primes.of(basis), unit, from.polys[0], operand.get()}));
  return operand.get();
}

const Word *RingLwe::secretFor(uint32_t galois) {
  if (!secret)
    throw std::logic_error("a scheme was asked for work that needs the secret key, and has none");
  if (galois == 0)
    return secret.get();
  if (!movedSecret)
    movedSecret = allocateSecret(backend, nttWords);
  if (std::exchange(movedBy, galois) != galois) {
    backend.run(overGrid(1, ring.dimension(),
                         UndoAutomorphism{{galois, ring.dimension(), 0, ring.rowLength()},
                                          smallSecret.get(),
                                          small.get()}));
    transformSmall(small.get(), parameters.fullBasis(), movedSecret.get());
  }
  return movedSecret.get();
}

void RingLwe::multiplyByMinusSecret(const Word *poly, Basis basis, const Word *key) {
  forward(poly, operand.get(), basis);
  multiplyOperand(Sign::Minus, key, basis);
}

void RingLwe::maskWithSecret(const PublicSeed &seed, Basis basis, const Word *key, Word *uniform) {
  sampler.uniform(seed, primes.of(basis), work.get(), uniform);
  multiplyByMinusSecret(uniform, basis, key);
}

} // namespace ringsmith
