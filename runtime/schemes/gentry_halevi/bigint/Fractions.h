#pragma once

#include "runtime/schemes/gentry_halevi/bigint/Gmp.h"
#include "runtime/schemes/gentry_halevi/bigint/Multiplier.h"

namespace ringsmith::bigint {

/// The first words after the point of c x / d, for any c below d and a few fixed x. Each x / d is
/// kept as the spectrum of a fixed-point number, so a fraction takes one product and no reduction.
class Fractions {
public:
  /// The multiplier needs `productWords`, and a batch of `count`.
  Fractions(Multiplier &multiplier, const mpz_class &d, uint32_t count, uint32_t precision);
  static uint32_t productWords(const mpz_class &d, uint32_t precision) {
    return 2 * wordsOf(d) + precision + 1;
  }

  void setNumerator(uint32_t item, const mpz_class &x);
  /// `precision` words for each x, lowest first. Modulo 1, they fall short by less than 2 in the
  /// last place. Synchronizes.
  [[nodiscard]] std::vector<Word> of(Numbers c);

private:
  Multiplier &multiplier;
  mpz_class d;
  uint32_t count;
  uint32_t precision;
  Owning<Spectra> quotients;
  Owning<Spectra> factor;
  Owning<Numbers> products; ///< Without their integer parts.
};

} // namespace ringsmith::bigint
