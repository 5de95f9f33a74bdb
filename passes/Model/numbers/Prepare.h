// Brings the functions of secrets into the two forms that `approximate` plans for.
#pragma once

#include "passes/Model/numbers/Samples.h"
#include "runtime/common/params/Torus.h"

#include <set>

namespace ringsmith::numbers {

/// Writes each `Max` of a secret with `Abs`, and assumes its range. Takes and gives proven ranges.
///
/// Tables must have been sampled first. In a slot without a row, or for a row in a gap, a table
/// gives any value in its own range, so no range may count on how it relates to its variable.
TracedFormula expandMaxima(const TracedFormula &formula, const std::vector<bool> &secretInputs);

/// The formula with a table asked for at each function whose origin is `chosen`.
TracedFormula askForTables(const TracedFormula &formula, const std::set<Origin> &chosen);

/// Here a `Table` of a secret takes its variable as its operand. Its parameters are its range and
/// its steepest slope, and its constant is the position of its samples.
struct SampledFormula {
  TracedFormula formula;
  std::vector<Samples> samples;
};

/// With `takesOutLines`, a table holds only what is left beside a multiple of its variable, if that
/// is more precise. Takes and gives proven ranges.
SampledFormula sampleTables(const TracedFormula &formula, const std::vector<bool> &secretInputs,
                            const TfheParameters &set, bool takesOutLines);

} // namespace ringsmith::numbers
