#pragma once

#include "runtime/common/params/GentryHalevi.h"
#include "runtime/rlwe/KeyRecords.h"
#include "runtime/schemes/gentry_halevi/Addition.h"
#include "runtime/schemes/gentry_halevi/bigint/BilinearForms.h"
#include "runtime/schemes/gentry_halevi/bigint/Fractions.h"

namespace ringsmith::gentry_halevi {

/// Decrypts under encryption, from the evaluation key alone:
///
/// 1. Finds in the clear what each element of each block would add to the phase, to 5 bits.
/// 2. For each block and bit, sums row times column selector over the elements that have the bit.
///    That encrypts the bit of the chosen element.
/// 3. Adds these 15 numbers and a quarter, of which the top bit is the result.
class Recryptor {
public:
  /// Modulo d, with the room that the constructor needs.
  static bigint::Residues makeResidues(const Set &set, bigint::Processor &processor,
                                       const mpz_class &d);
  /// Reads the blocks of the evaluation key. Throws Error if a number is no residue.
  Recryptor(const Set &set, bigint::Residues &residues, const RecordSource &blocks);

  void recrypt(bigint::Numbers from, bigint::Numbers to);

private:
  [[nodiscard]] std::vector<Word> weigh(std::span<const Word> shares) const;
  void addUp(bigint::Numbers to);

  const Set &set;
  bigint::Residues &residues;
  Addition addition{kBlocks, kPhaseBits};
  bigint::Fractions phases;
  bigint::BilinearForms selection;
  bigint::Memory table;
  bigint::Owning<bigint::Spectra> values; ///< The spectra of `addition`.
  bigint::Owning<bigint::Numbers> latest; ///< The values of one round.
};

} // namespace ringsmith::gentry_halevi
