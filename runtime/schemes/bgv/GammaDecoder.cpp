#include "runtime/schemes/bgv/GammaDecoder.h"

#include "runtime/common/params/Security.h"
#include "runtime/rlwe/FastConversion.h"
#include "runtime/schemes/bgv/IntegerScheme.h"
#include "runtime/schemes/bgv/Kernels.h"

namespace ringsmith::bgv {

GammaDecoder::GammaDecoder(Backend &backend, const Parameters &parameters, uint32_t limbs)
    : backend(backend), dimension(parameters.ring.dimension()),
      plainPrimes(parameters.plain.size()),
      limit((kCorrectionPrime / 2 >> kSpareBits) + limbs + 1) {
  std::vector<Prime> targets = parameters.plain;
  targets.push_back(kCorrectionPrime);
  std::vector<Word> scales;
  for (const Word q : std::span(parameters.chain).first(limbs))
    scales.push_back(mulModSlow(kCorrectionPrime, phaseScale(parameters, q), q));

  // Modulo Q, x may be any multiple of T. So gamma x is 0 modulo each target.
  ConversionBuilder division(parameters.chain, 0, limbs, scales);
  for (const Word t : targets)
    division.addTarget(t, 0, t - inverseMod(division.sourceProduct(t), t));

  ConversionBuilder correction = unscaledSources(targets, plainPrimes, plainPrimes + 1);
  for (const Word t : std::span(targets).first(plainPrimes)) {
    const Word toMessage = parameters.scheme == SchemeKind::Bgv ? t - division.sourceProduct(t) : 1;
    const Word factor = mulModSlow(toMessage, inverseMod(kCorrectionPrime, t), t);
    correction.addTarget(t, factor, t - factor);
  }
  divide = backend.prepare(withoutRounding(division.take()));
  correct = backend.prepare(correction.take());
}

void GammaDecoder::decode(const Word *phase, Word *scratch, Word *message,
                          std::span<Word> check) const {
  divide(std::array{PolyMove{phase, scratch}});
  correct(std::array{PolyMove{scratch, message}});
  backend.run(
      overGrid(1, check.size(),
               FindLarge{kCorrectionPrime, 0, limit, dimension, static_cast<uint32_t>(check.size()),
                         scratch + size_t{plainPrimes} * dimension, check.data()}));
}

} // namespace ringsmith::bgv
