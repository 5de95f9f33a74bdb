#include "runtime/schemes/gentry_halevi/bigint/CheckedProcessor.h"

#include "runtime/schemes/gentry_halevi/bigint/Residues.h"

namespace ringsmith::bigint {
namespace {

mpz_class power(unsigned base, unsigned exponent) {
  mpz_class result;
  mpz_ui_pow_ui(result.get_mpz_t(), base, exponent);
  return result;
}

/// The numbers are long enough for every kind of pass, and for several groups of carries.
bool squaresLikeGmp(Processor &processor) {
  const mpz_class modulus = power(3, 9000), value = power(7, 5000);
  Residues residues(processor, modulus, 1);
  const Owning<Numbers> number = processor.allocateNumbers(residues.words(), 1);
  processor.upload(toWords(value, number.words), number.data);
  residues.multiply(number, number, number, 1);
  return fromWords(processor.download(number)) == value * value % modulus;
}

} // namespace

std::unique_ptr<Processor> openCheckedProcessor(bool onGpu) {
  std::unique_ptr<Processor> processor = onGpu ? openGpu() : openCpu();
  if (!squaresLikeGmp(*processor))
    throw Error(Status::Resource,
                processor->description() + " gave a wrong answer to a known modular product");
  return processor;
}

} // namespace ringsmith::bigint
