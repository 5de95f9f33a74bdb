#pragma once

#include "runtime/schemes/gentry_halevi/Keys.h"
#include "runtime/schemes/gentry_halevi/bigint/BilinearForms.h"

namespace ringsmith::gentry_halevi {

/// Evaluates bit + 2 u at r, where each coefficient of u is 0 half of the time, and else 1 or -1.
/// The `Powers` stay in the transform domain, so all windows share one reduction.
class Encryptor {
public:
  Encryptor(const Set &set, bigint::Processor &processor, const PublicKey &key);

  [[nodiscard]] std::vector<Word> encrypt(bool bit, SecretRandom &random);

private:
  const Set &set;
  bigint::Processor &processor;
  bigint::Residues residues;
  bigint::BilinearForms polynomial;
  bigint::Owning<bigint::Numbers> result;
};

} // namespace ringsmith::gentry_halevi
