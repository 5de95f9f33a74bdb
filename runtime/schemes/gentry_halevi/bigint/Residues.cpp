#include "runtime/schemes/gentry_halevi/bigint/Residues.h"

#include <algorithm>

namespace ringsmith::bigint {
namespace {

const mpz_class &requirePositive(const mpz_class &modulus) {
  if (modulus <= 0)
    throw Error(Status::BadUsage, "a modulus must be positive");
  return modulus;
}

mpz_class wordPower(uint32_t words) { return mpz_class(1) << size_t{words} * kWordBits; }

} // namespace

Residues::Residues(Processor &processor, const mpz_class &d, uint32_t batch, uint32_t productWords)
    : d(requirePositive(d)), length(wordsOf(d)),
      products(processor, std::max(productWords, 2 * length + 4), batch),
      negatedMultiples(processor.allocateNumbers(length + 1, kCandidates)),
      reciprocal(products.allocateSpectra(1)), negated(products.allocateSpectra(1)),
      dividends(processor.allocateNumbers(2 * length + 1, batch)),
      estimates(processor.allocateNumbers(2 * length + 4, batch)),
      candidates(processor.allocateNumbers(length + 1, kCandidates * batch)) {
  for (uint32_t k = 1; k < kCandidates; ++k)
    processor.upload(toWords(wordPower(length + 1) - k * d, length + 1),
                     negatedMultiples.from(k).data);
  products.transform(negatedMultiples.from(1), negated, 1);

  // Less 1, so that it has length + 2 words even if d is a power of 2^32.
  const Owning<Numbers> scaled = processor.allocateNumbers(length + 2, 1);
  processor.upload(toWords((wordPower(dividends.words) - 1) / d, scaled.words), scaled.data);
  products.transform(scaled, reciprocal, 1);
}

void Residues::add(Numbers lhs, Numbers rhs, Numbers to, uint32_t count) {
  correct({.first = lhs, .second = rhs}, to, count);
}

void Residues::multiply(Numbers lhs, Numbers rhs, Numbers to, uint32_t count) {
  lhs.words = std::min(lhs.words, length);
  rhs.words = std::min(rhs.words, length);
  reduce(products.product(lhs, rhs, count), to, count);
}

void Residues::reduce(const Sum &sum, Numbers to, uint32_t count) {
  const Spectra scratch = products.scratch();
  products.collect(sum, dividends, count);
  products.transform(dividends.above(length - 1), scratch, count);
  products.collect({scratch, reciprocal.shared()}, estimates, count);
  // Cutting the dividend and the reciprocal each lose at most 1 of the quotient.
  products.transform(estimates.above(length + 2), scratch, count);
  correct({scratch, negated.shared(), dividends}, to, count);
}

void Residues::correct(Sum sum, Numbers to, uint32_t count) {
  sum.variants = kCandidates;
  sum.byVariant = negatedMultiples;
  products.collect(sum, candidates, count);
  products.processor().runKernel("carries", ChooseRemainder{candidates, to}, {to.words, count});
}

} // namespace ringsmith::bigint
