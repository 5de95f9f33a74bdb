#include "runtime/schemes/gentry_halevi/bigint/BilinearForms.h"

namespace ringsmith::bigint {

BilinearForms::BilinearForms(Residues &residues, FormShape shape, uint32_t groups, Word bias)
    : residues(residues), shape(shape), groups(groups), bias(bias) {
  Multiplier &multiplier = residues.multiplier();
  const double room = 0x1p-64 * kPrimes[0] * kPrimes[1] * kPrimes[2];
  if (shape.columns % kColumnsAtOnce != 0 || groups * shape.forms > multiplier.batch() ||
      (2.0 * bias + 1) * shape.terms() * residues.words() + 1 > room)
    throw Error(Status::BadUsage, "the multiplier cannot hold " +
                                      std::to_string(groups * shape.forms) + " forms of " +
                                      std::to_string(shape.rows) + " by " +
                                      std::to_string(shape.columns) + " products");
  factors = multiplier.allocateSpectra(groups * shape.factors());
  offsets = multiplier.allocateSpectra(groups);
  weights = multiplier.processor().allocateZeros(size_t{groups} * shape.forms * shape.terms());
}

void BilinearForms::setGroup(uint32_t group, Numbers numbers) {
  Multiplier &multiplier = residues.multiplier();
  Processor &processor = multiplier.processor();
  multiplier.transform(numbers, factors.from(group * shape.factors()), shape.factors());

  const Owning<Numbers> excess = processor.allocateNumbers(residues.words(), 1);
  processor.zero(offsets.from(group).data, offsets.stride);
  weigh({shape.rows, shape.columns, 1}, group, std::vector(shape.terms(), bias), excess);
  const mpz_class offset = residues.modulus() - fromWords(processor.download(excess));
  processor.upload(toWords(offset, excess.words), excess.data);
  multiplier.transform(excess, offsets.from(group), 1);
}

void BilinearForms::evaluate(std::span<const Word> biasedWeights, Numbers to) {
  if (const size_t count = size_t{groups} * shape.forms * shape.terms();
      biasedWeights.size() != count)
    throw Error(Status::BadUsage, "the forms have " + std::to_string(count) + " weights, not " +
                                      std::to_string(biasedWeights.size()));
  weigh(shape, 0, biasedWeights, to);
}

void BilinearForms::weigh(FormShape used, uint32_t firstGroup, std::span<const Word> biasedWeights,
                          Numbers to) {
  Multiplier &multiplier = residues.multiplier();
  Processor &processor = multiplier.processor();
  const uint32_t count = biasedWeights.size() / used.terms();
  processor.upload(biasedWeights, weights.get());
  processor.runKernel("bilinear_forms",
                      WeighProducts{multiplier.fields(), used,
                                    factors.from(firstGroup * used.factors()),
                                    offsets.from(firstGroup), weights.get(), multiplier.scratch()},
                      multiplier.quadGrid(count));
  processor.zero(weights.get(), biasedWeights.size());
  residues.reduce({multiplier.scratch()}, to, count);
}

} // namespace ringsmith::bigint
