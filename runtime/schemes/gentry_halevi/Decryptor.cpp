#include "runtime/schemes/gentry_halevi/Decryptor.h"

#include <cmath>

namespace ringsmith::gentry_halevi {

using namespace bigint;

/// Enough to show the noise of a fresh ciphertext.
constexpr uint32_t kPrecision = kCoefficientBits / kWordBits + 2;

Decryptor::Decryptor(const Set &set, Processor &processor, const KeyPair &keys)
    : check(set, keys.d), multiplier(processor, Fractions::productWords(keys.d, kPrecision), 1),
      phase(multiplier, keys.d, 1, kPrecision), operand(processor.allocateNumbers(set.words(), 1)) {
  phase.setNumerator(0, keys.halfOfW());
}

Decrypted Decryptor::decrypt(std::span<const Word> ciphertext) {
  constexpr int kBits = kPrecision * kWordBits;
  constexpr Word kQuarter = Word{1} << (kWordBits - 2);
  check.require(ciphertext, "a ciphertext");
  multiplier.processor().upload(ciphertext, operand.data);
  const std::vector<Word> words = phase.of(operand);
  const mpz_class noise = centredResidue(2 * fromWords(words), mpz_class(1) << kBits);
  return {(words.back() + kQuarter) >> (kWordBits - 1) != 0, std::ldexp(noise.get_d(), -kBits)};
}

} // namespace ringsmith::gentry_halevi
