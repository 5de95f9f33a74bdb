#include "runtime/schemes/gentry_halevi/Encryptor.h"

namespace ringsmith::gentry_halevi {

using namespace bigint;

constexpr Word kWeightBias = 2;

Encryptor::Encryptor(const Set &set, Processor &processor, const PublicKey &key)
    : set(set), processor(processor), residues(processor, key.d, 1),
      polynomial(residues, {set.windows(), set.window, 1}, 1, kWeightBias),
      result(processor.allocateNumbers(set.words(), 1)) {
  const Powers powers(set, key);
  const Owning<Numbers> factors =
      processor.allocateNumbers(residues.words(), set.windows() + set.window);
  uint32_t next = 0;
  for (const std::vector<mpz_class> *side : {&powers.windows, &powers.within})
    for (const mpz_class &power : *side)
      processor.upload(toWords(power, factors.words), factors.from(next++).data);
  polynomial.setGroup(0, factors);
}

std::vector<Word> Encryptor::encrypt(bool bit, SecretRandom &random) {
  SecretVector<Word> weights = random.draw(set.dimension);
  for (Word &weight : weights)
    weight = kWeightBias + 2 * (weight & 1) - (weight & 2);
  weights[0] += static_cast<Word>(bit);
  polynomial.evaluate(weights, result);
  return processor.download(result);
}

} // namespace ringsmith::gentry_halevi
