#include "runtime/schemes/gentry_halevi/bigint/Fractions.h"

#include <algorithm>

namespace ringsmith::bigint {

Fractions::Fractions(Multiplier &multiplier, const mpz_class &d, uint32_t count, uint32_t precision)
    : multiplier(multiplier), d(d), count(count), precision(precision),
      quotients(multiplier.allocateSpectra(count)), factor(multiplier.allocateSpectra(1)),
      products(multiplier.processor().allocateNumbers(wordsOf(d) + precision + 1, count)) {
  if (productWords(d, precision) > multiplier.size())
    throw Error(Status::BadUsage, "the multiplier is too short for fractions of " +
                                      std::to_string(precision) + " words");
}

void Fractions::setNumerator(uint32_t item, const mpz_class &x) {
  const mpz_class quotient = (residue(x, d) << size_t{products.words} * kWordBits) / d;
  multiplier.processor().upload(toWords(quotient, products.words), products.data);
  multiplier.transform(products, quotients.from(item), 1);
}

std::vector<Word> Fractions::of(Numbers c) {
  c.words = std::min(c.words, wordsOf(d));
  multiplier.transform(c, factor, 1);
  multiplier.collect({quotients, factor.shared()}, products, count);
  std::vector<Word> words(size_t{count} * precision);
  for (uint32_t item = 0; item < count; ++item)
    multiplier.processor().copyBytes(products.from(item).above(products.words - precision).data,
                                     &words[size_t{item} * precision], precision * sizeof(Word));
  return words;
}

} // namespace ringsmith::bigint
