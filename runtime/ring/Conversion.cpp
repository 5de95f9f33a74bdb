#include "runtime/ring/Conversion.h"

#include <algorithm>
#include <span>

namespace ringsmith {
namespace {

/// The product of `factors` modulo q, leaving out any that equals `skipped`.
Word productMod(std::span<const Prime> factors, Word q, Word skipped = 0) {
  Word product = 1;
  for (const Word factor : factors)
    if (factor != skipped)
      product = mulModSlow(product, factor, q);
  return product;
}

/// For each prime, what undoes the 2^-32 of product form and the N of an unscaled inverse NTT. A
/// decomposition ring's inverse has that in its matrices.
std::vector<Word> productScales(const Ring &ring, std::span<const Prime> primes) {
  std::vector<Word> scales;
  for (const Word q : primes)
    scales.push_back(ring.isDecomposition()
                         ? 1
                         : toMontgomery(inverseMod(static_cast<Word>(ring.nttSize()), q), q));
  return scales;
}

/// (x - t [x / t]_D) / D, where x is the input times `scales`, t the noise step, and D the primes
/// from `kept` on.
Conversion makeDivision(const Parameters &parameters, std::span<const Prime> primes,
                        std::span<const Word> scales, uint32_t kept) {
  std::vector<Word> sourceScales(primes.size());
  for (size_t limb = kept; limb < primes.size(); ++limb) {
    const Word p = primes[limb];
    sourceScales[limb] = mulModSlow(scales[limb], inverseMod(parameters.noiseStep(p), p), p);
  }
  ConversionBuilder builder(primes, kept, primes.size(), sourceScales);
  for (uint32_t limb = 0; limb < kept; ++limb) {
    const Word q = primes[limb];
    const Word quotient = inverseMod(builder.sourceProduct(q), q);
    builder.addTarget(q, mulModSlow(scales[limb], quotient, q),
                      mulModSlow(q - parameters.noiseStep(q), quotient, q));
  }
  return builder.take();
}

/// Extends limbs [first, last) of the input times `scales` to all of `primes`.
Conversion makeExtension(std::span<const Prime> primes, std::span<const Word> scales,
                         uint32_t first, uint32_t last) {
  ConversionBuilder builder(primes, first, last, scales);
  for (uint32_t limb = 0; limb < primes.size(); ++limb) {
    const bool isSource = first <= limb && limb < last;
    builder.addTarget(primes[limb], isSource ? scales[limb] : 0, isSource ? 0 : 1);
  }
  return builder.take();
}

} // namespace

ConversionBuilder::ConversionBuilder(std::span<const Prime> primes, uint32_t first, uint32_t last,
                                     std::span<const Word> scales)
    : sourcePrimes(primes.subspan(first, last - first)) {
  for (uint32_t limb = first; limb < last; ++limb) {
    const Word p = primes[limb];
    const Word factor = mulModSlow(scales[limb], inverseMod(productMod(sourcePrimes, p, p), p), p);
    conversion.sources.push_back(
        {limb, p, makeShoupFactor(factor, p), (DoubleWord{1} << kFractionBits) / p});
  }
}

void ConversionBuilder::addTarget(Word q, Word own, Word converted) {
  const Word factor = toMontgomery(converted, q);
  for (const Word p : sourcePrimes)
    conversion.matrix.push_back(mulModSlow(productMod(sourcePrimes, q, p), factor, q));
  const Word overflow = subMod(0, mulModSlow(sourceProduct(q), factor, q), q);
  conversion.targets.push_back({makeModulus(q), toMontgomery(own, q), overflow});
}

Word ConversionBuilder::sourceProduct(Word q) const { return productMod(sourcePrimes, q); }

Conversion makeModSwitch(const Parameters &parameters, uint32_t limbs, uint32_t kept) {
  return makeModDown(parameters, {limbs, 0}, kept);
}

Conversion makeModDown(const Parameters &parameters, Basis basis, uint32_t kept) {
  return makeDivision(parameters, parameters.primes(basis), std::vector<Word>(basis.limbs(), 1),
                      kept);
}

Conversion makeModRaise(const Parameters &parameters, uint32_t limbs, uint32_t raised) {
  return makeExtension(parameters.primes({raised, 0}), std::vector<Word>(limbs, 1), 0, limbs);
}

Conversion makeProductScaling(const Parameters &parameters, Basis basis) {
  const std::vector<Prime> primes = parameters.primes(basis);
  const std::vector<Word> scales = productScales(parameters.ring, primes);
  Conversion conversion;
  for (uint32_t limb = 0; limb < primes.size(); ++limb)
    conversion.targets.push_back(
        {makeModulus(primes[limb]), toMontgomery(scales[limb], primes[limb]), 0});
  return conversion;
}

KeySwitchPlan makeKeySwitchPlan(const Parameters &parameters, const KeySwitchShape &shape) {
  const std::vector<Prime> primes = parameters.primes(shape.basis);
  const std::vector<Word> scales = productScales(parameters.ring, primes);
  const auto keySpecial = std::span(parameters.special).first(shape.key.basis.special);
  const auto used = keySpecial.first(shape.basis.special);
  const auto unused = keySpecial.subspan(shape.basis.special);

  // The key holds s^2 times all its special primes, so c2 is divided by those left unused.
  KeySwitchPlan plan;
  std::vector<Word> digitScales;
  for (uint32_t limb = 0; limb < shape.basis.chain; ++limb) {
    const Word q = primes[limb];
    digitScales.push_back(mulModSlow(shape.fromCoefficients ? 1 : scales[limb],
                                     inverseMod(productMod(unused, q), q), q));
    plan.ownScale.push_back(toMontgomery(inverseMod(productMod(unused, q), q), q));
    plan.lift.push_back(toMontgomery(productMod(used, q), q));
  }
  plan.lift.resize(primes.size());
  for (uint32_t first = 0; first < shape.basis.chain; first += shape.key.digitLimbs)
    plan.modUp.push_back(makeExtension(primes, digitScales, first,
                                       std::min(first + shape.key.digitLimbs, shape.basis.chain)));
  plan.modDown = makeDivision(parameters, primes, scales, shape.kept);
  return plan;
}

} // namespace ringsmith
