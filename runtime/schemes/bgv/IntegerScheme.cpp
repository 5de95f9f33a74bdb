#include "runtime/schemes/bgv/IntegerScheme.h"

#include "runtime/common/manifest/PlainModulus.h"
#include "runtime/common/netlist/Evaluate.h"
#include "runtime/rlwe/Noise.h"
#include "runtime/schemes/Entry.h"

#include <cmath>

namespace ringsmith::bgv {

std::unique_ptr<Scheme> open(Backend &backend, const Parameters &parameters, SecretRandom random) {
  if constexpr (kWordBits == 32) {
    if (parameters.ring.isDecomposition())
      return openPeriodSlots(backend, parameters, std::move(random));
  }
  return (parameters.slots() == 1 ? openOneSlot : openSlots)(backend, parameters,
                                                             std::move(random));
}

IntegerScheme::IntegerScheme(Backend &backend, const Parameters &parameters, SecretRandom random,
                             size_t payloadWords)
    : RingLwe(backend, parameters, std::move(random)), plainModulus(plainModulusOf(parameters)),
      payloadWords(payloadWords) {}

bool IntegerScheme::isTrusted(const Word *result) const {
  Word any = 0;
  for (const Word word : std::span(result + payloadWords, kCheckWords))
    any |= word;
  return any == 0;
}

double IntegerScheme::measureNoise(const Ciphertext &from, double log2Expected) {
  double log2Scale = 0;
  if (parameters.scheme == SchemeKind::Bfv)
    for (const uint64_t factor : parameters.plain)
      log2Scale += std::log2(factor);
  SecretVector<Word> phase = downloadPhase(from, log2Expected + log2Scale);
  for (size_t limb = 0; limb < phase.size() / unit; ++limb) {
    const Word q = parameters.chain[limb];
    const ShoupFactor scale = makeShoupFactor(phaseScale(parameters, q), q);
    for (Word &word : std::span(phase).subspan(limb * unit, unit))
      word = mulMod(word, scale, q);
  }
  return log2Norm(parameters, phase) - log2Scale;
}

Integer IntegerScheme::phaseFactor(uint32_t limbs) const {
  if (parameters.scheme == SchemeKind::Bgv)
    return 1;
  Integer factor = -1;
  for (const Word q : std::span(parameters.chain).first(limbs))
    factor *= q;
  return factor;
}

Integer IntegerScheme::centred(const Integer &value) const {
  Integer least = reduce(value, plainModulus);
  if (2 * least > plainModulus)
    least -= plainModulus;
  return least;
}

Integer IntegerScheme::inverse(const Integer &value) const {
  Integer result;
  if (mpz_invert(result.get_mpz_t(), value.get_mpz_t(), plainModulus.get_mpz_t()) == 0)
    throw std::logic_error("a scaling factor has no inverse modulo the plaintext modulus");
  return result;
}

} // namespace ringsmith::bgv

constinit const RsScheme rs_scheme_bgv_numbers = {ringsmith::bgv::open};
