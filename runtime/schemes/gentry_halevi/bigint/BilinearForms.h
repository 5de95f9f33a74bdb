#pragma once

#include "runtime/schemes/gentry_halevi/bigint/Residues.h"

namespace ringsmith::bigint {

/// Sums of weight[a][b] row[a] column[b] modulo d, for small signed weights, and for rows and
/// columns that stay in the transform domain. Each sum costs one reduction.
///
/// A weight is given with `bias` added, so that no coefficient is negative. The sum of all products
/// times the bias is a constant, which is taken off again.
class BilinearForms {
public:
  /// The batch of `residues` must hold the forms of all groups. A biased weight is at most
  /// 2 `bias` + 1. Throws Error if a coefficient could then overflow.
  BilinearForms(Residues &residues, FormShape shape, uint32_t groups, Word bias);

  /// `numbers` are the residues of the rows, and then of the columns.
  void setGroup(uint32_t group, Numbers numbers);
  /// The weights run by group, form, row and column. They are wiped from the device afterwards.
  void evaluate(std::span<const Word> biasedWeights, Numbers to);

private:
  void weigh(FormShape used, uint32_t firstGroup, std::span<const Word> biasedWeights, Numbers to);

  Residues &residues;
  FormShape shape;
  uint32_t groups;
  Word bias;
  Owning<Spectra> factors;
  Owning<Spectra> offsets;
  Memory weights;
};

} // namespace ringsmith::bigint
