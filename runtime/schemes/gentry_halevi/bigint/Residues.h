#pragma once

#include "runtime/schemes/gentry_halevi/bigint/Gmp.h"
#include "runtime/schemes/gentry_halevi/bigint/Multiplier.h"

namespace ringsmith::bigint {

/// Arithmetic on batches of residues in [0, d), by Barrett's reduction.
/// A result may replace an operand, and is padded to the words of `to`.
class Residues {
public:
  /// `productWords` asks for longer transforms than the residues need. Throws Error unless d > 0.
  Residues(Processor &processor, const mpz_class &d, uint32_t batch, uint32_t productWords = 0);

  [[nodiscard]] const mpz_class &modulus() const { return d; }
  [[nodiscard]] uint32_t words() const { return length; }
  [[nodiscard]] Multiplier &multiplier() { return products; }

  void add(Numbers lhs, Numbers rhs, Numbers to, uint32_t count);
  void multiply(Numbers lhs, Numbers rhs, Numbers to, uint32_t count);
  /// Each sum must fit 2 `words` + 1 words.
  void reduce(const Sum &sum, Numbers to, uint32_t count);

private:
  /// For a sum that is in [0, 3d), modulo 2^(32 (`words` + 1)).
  void correct(Sum sum, Numbers to, uint32_t count);

  mpz_class d;
  uint32_t length;
  Multiplier products;
  Owning<Numbers> negatedMultiples; ///< 0, -d and -2d.
  Owning<Spectra> reciprocal;
  Owning<Spectra> negated;
  Owning<Numbers> dividends;
  Owning<Numbers> estimates;
  Owning<Numbers> candidates;
};

} // namespace ringsmith::bigint
