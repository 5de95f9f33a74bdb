#pragma once

#include "runtime/schemes/gentry_halevi/Keys.h"
#include "runtime/schemes/gentry_halevi/ResidueCheck.h"
#include "runtime/schemes/gentry_halevi/bigint/Fractions.h"

namespace ringsmith::gentry_halevi {

struct Decrypted {
  bool bit;
  double noise; ///< c w / d, less the nearest integer.
};

/// Finds the phase of a ciphertext, with one product.
class Decryptor {
public:
  Decryptor(const Set &set, bigint::Processor &processor, const KeyPair &keys);

  /// Throws Error if the words are no residue.
  [[nodiscard]] Decrypted decrypt(std::span<const Word> ciphertext);

private:
  ResidueCheck check;
  bigint::Multiplier multiplier;
  bigint::Fractions phase;
  bigint::Owning<bigint::Numbers> operand;
};

} // namespace ringsmith::gentry_halevi
