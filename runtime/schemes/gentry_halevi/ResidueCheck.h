#pragma once

#include "runtime/common/params/GentryHalevi.h"
#include "runtime/schemes/gentry_halevi/bigint/Gmp.h"

#include <algorithm>

namespace ringsmith::gentry_halevi {

/// Checks numbers from files against d, since the device's arithmetic is wrong for larger ones.
class ResidueCheck {
public:
  ResidueCheck(const Set &set, const mpz_class &d) : modulus(bigint::toWords(d, set.words())) {}

  /// Throws Error, which names `what`, unless it has the words of the set and is below d.
  void require(std::span<const Word> number, const char *what) const {
    if (number.size() != modulus.size())
      throw Error(Status::BadInput, std::string(what) + " has " + std::to_string(number.size()) +
                                        " words, not " + std::to_string(modulus.size()));
    if (!std::lexicographical_compare(number.rbegin(), number.rend(), modulus.rbegin(),
                                      modulus.rend()))
      throw Error(Status::BadInput, std::string(what) + " is not below the key's modulus");
  }

private:
  std::vector<Word> modulus;
};

} // namespace ringsmith::gentry_halevi
