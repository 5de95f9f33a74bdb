// From the samples of a function to a table for blind rotation, and to the nodes that use it.
#pragma once

#include "passes/Model/numbers/Samples.h"
#include "runtime/common/params/Torus.h"

namespace ringsmith::numbers {

struct LookupTable {
  double turnsPerUnit; ///< The phase is this times the variable, plus `turnsAtZero`.
  double turnsAtZero;
  double centre;
  double amplitude;
  /// The function less `centre`, over `amplitude`, on half a turn. The other half has the
  /// opposites.
  std::vector<double> entries;
  double error; ///< The greatest outside gaps, with all the noise of the look-up.
};

/// The table of least error for a variable that may be off by `inherited`. Its domain takes half a
/// turn, or all of one if the function has the opposite values on the two halves.
LookupTable designTable(const Samples &samples, const TfheParameters &set, double inherited);

/// Adds the look-up of `variable`, and the polynomial that takes the unknown integer out of the
/// result. Returns the last node.
NodeId addLookup(TracedFormula &formula, NodeId variable, const LookupTable &table,
                 const TfheParameters &set, Origin origin);

} // namespace ringsmith::numbers
