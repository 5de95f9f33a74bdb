#include "runtime/rlwe/RingScheme.h"

#include "runtime/device/SecretBuffer.h"
#include "runtime/ring/ElementKernels.h"
#include "runtime/rlwe/Noise.h"
#include "runtime/rlwe/SamplingKernels.h"

namespace ringsmith {
namespace {

template <typename Factor>
Buffer uploadFactors(Backend &backend, const Parameters &parameters, const Factor &factorModulo) {
  std::vector<ShoupFactor> factors;
  for (const Word q : parameters.primes(parameters.fullBasis()))
    factors.push_back(makeShoupFactor(factorModulo(q), q));
  return upload(backend, factors);
}

size_t workWords(const Parameters &parameters) {
  const Ring &ring = parameters.ring;
  return std::max(2 * ring.nttUnits(), SampleUniform::kRandomWords) * ring.unitWords() *
         parameters.fullBasis().limbs();
}

} // namespace

RingScheme::RingScheme(Backend &backend, const Parameters &parameters, SecretRandom random)
    : backend(backend), parameters(parameters), ring(parameters.ring),
      unit(static_cast<uint32_t>(ring.unitWords())), primes(backend, parameters),
      small(allocateSecret(backend, std::max(smallWords(ring), kCheckWords))),
      nttSize(static_cast<uint32_t>(ring.nttSize())),
      nttWords(size_t{nttSize} * parameters.fullBasis().limbs()),
      sampler(backend, ring, std::move(random)), operand(allocateSecret(backend, nttWords)),
      work(allocateSecret(backend, workWords(parameters))),
      ones(uploadFactors(backend, parameters, [](Word) { return 1; })),
      noiseSteps(
          uploadFactors(backend, parameters, [&](Word q) { return parameters.noiseStep(q); })) {}

void RingScheme::encode(const Word *message, uint32_t limbs, Word *to) {
  backend.zero(to, size_t{limbs} * unit);
  addMessage(message, Use::Plaintext, limbs, to);
}

SecretVector<Word> RingScheme::downloadPhase(const Ciphertext &from, double log2Expected) {
  const uint32_t limbs = limbsToMeasure(parameters, from.limbs, log2Expected);
  SecretVector<Word> phase(size_t{limbs} * unit);
  backend.copy(computePhase(from, limbs), phase.data(), phase.size());
  backend.synchronize();
  return phase;
}

Ciphertext RingScheme::switchToFirstPrime(const Ciphertext &from) {
  if (from.limbs == 1)
    return from;
  // With two limbs, there are two more units of work than the phase of one limb needs.
  Word *room = work.get() + 2 * size_t{nttSize};
  const std::array<PolyMove, 2> moves{{{from.polys[0], room}, {from.polys[1], room + unit}}};
  backend.modSwitch(std::span(moves).first(parameters.polys()), from.limbs, 1);
  return {{room, room + unit}, 1};
}

void RingScheme::forward(const Word *from, Word *to, Basis basis) {
  backend.forward(std::array{PolyMove{from, to}}, basis);
}

void RingScheme::multiplyOperand(Sign sign, const Word *factor, Basis basis) {
  backend.run(overGrid(
      basis.limbs(), nttSize,
      Multiply{primes.of(basis), nttSize, sign == Sign::Minus, operand.get(), factor, product()}));
}

void RingScheme::addToDigit(const KeyShape &shape, uint32_t digit, const Word *secret,
                            bool squares) {
  Buffer &factors = specialProducts[shape.basis.special];
  if (!factors)
    factors = uploadFactors(backend, parameters, [&](Word q) {
      Word special = 1;
      for (const Word p : std::span(parameters.special).first(shape.basis.special))
        special = mulModSlow(special, p, q);
      return special;
    });
  const size_t first = size_t{digit} * shape.digitLimbs;
  backend.run(
      overGrid(std::min<size_t>(shape.digitLimbs, shape.basis.chain - first), nttSize,
               AddScaledPower{primes.of(shape.basis).all + first,
                              reinterpret_cast<const ShoupFactor *>(factors.get()) + first, nttSize,
                              squares, secret + first * nttSize, product() + first * nttSize}));
}

void RingScheme::finishProduct(Basis basis, Word *to) {
  backend.inverse(std::array{PolyMove{product(), to}}, basis,
                  product() + size_t{nttSize} * basis.limbs());
}

void RingScheme::addSmall(const Word *from, const Buffer &factors, Basis basis, Word *to) {
  const auto *scales = reinterpret_cast<const ShoupFactor *>(factors.get());
  if (!ring.isComposite()) {
    const Word *top = ring.isPadded() ? from + ring.dimension() : nullptr;
    return backend.run(overGrid(basis.limbs(), ring.dimension(),
                                AddSmall{primes.of(basis), scales, unit, from, top, to}));
  }
  // The remainder is not small, so each limb takes its own. `to` may be the first quarter of
  // `work`.
  Word *remainder = work.get() + nttWords / 2;
  Word *unreduced = work.get() + nttWords;
  backend.zero(unreduced, size_t{nttSize} * basis.limbs());
  backend.run(overGrid(basis.limbs(), ring.index(),
                       AddSmall{primes.of(basis), scales, nttSize, from, nullptr, unreduced}));
  backend.reduce(unreduced, remainder, basis);
  backend.run(overGrid(basis.limbs(), unit, Accumulate{primes.of(basis), unit, remainder, to, to}));
}

void RingScheme::addSmalls(const Word *from, uint32_t count, Basis basis, Word *to) {
  backend.run(overGrid(size_t{count} * basis.limbs(), ring.dimension(),
                       AddSmall{primes.of(basis), reinterpret_cast<const ShoupFactor *>(ones.get()),
                                unit, from, nullptr, to, ring.dimension()}));
}

void RingScheme::addError(Basis basis, Word *to) {
  sampler.error(small.get());
  addSmall(small.get(), noiseSteps, basis, to);
}

void RingScheme::transformSmall(const Word *from, Basis basis, Word *to) {
  backend.zero(work.get(), size_t{unit} * basis.limbs());
  addSmall(from, ones, basis, work.get());
  forward(work.get(), to, basis);
}

} // namespace ringsmith
