#include "runtime/rlwe/MixedRadix.h"

#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/MixedRadixKernels.h"

namespace ringsmith {

MixedRadix::MixedRadix(Backend &backend, const Parameters &parameters,
                       const std::function<Word(Word)> &scaleModulo)
    : backend(backend), dimension(parameters.ring.unitWords()) {
  std::vector<ShoupFactor> table;
  for (size_t j = 0; j < parameters.ciphertextLimbs(); ++j) {
    const Word q = parameters.chain[j];
    std::vector<Word> radices{1};
    for (size_t k = 0; k < j; ++k)
      radices.push_back(mulModSlow(radices.back(), parameters.chain[k], q));
    const Word quotient = inverseMod(radices.back(), q);
    table.push_back(makeShoupFactor(scaleModulo(q), q));
    table.push_back(makeShoupFactor(quotient, q));
    for (size_t k = 0; k < j; ++k)
      table.push_back(makeShoupFactor(mulModSlow(q - radices[k], quotient, q), q));
  }
  factors = upload(backend, table);
}

void MixedRadix::toDigits(LimbPrimes primes, Word *poly) const {
  backend.run(
      overGrid(1, dimension,
               MixedRadixDigits{primes.all, reinterpret_cast<const ShoupFactor *>(factors.get()),
                                primes.basis.chain, dimension, poly}));
}

void MixedRadix::toWords(LimbPrimes primes, const Word *digits, Word *to) const {
  backend.run(
      overGrid(1, dimension, DigitsToWords{primes.all, primes.basis.chain, dimension, digits, to}));
}

} // namespace ringsmith
