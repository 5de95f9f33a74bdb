#pragma once

#include "passes/Model/numbers/SampleRun.h"
#include "passes/Model/numbers/Squarings.h"
#include "runtime/common/netlist/Netlist.h"
#include "runtime/common/params/Torus.h"

namespace ringsmith::numbers {

struct StagedApproximation {
  TracedFormula formula;
  bool checksRanges = false; ///< Whether its last output is the check port's.
  bool isMeasured = false;
  bool hasSquarings = false;
};

/// `approximate` for any depth, by a `Stager`. The precision is measured on `rows` if there are
/// any, and else proved. Fails at a function that cannot be followed closely enough.
StagedApproximation approximateInStages(const TracedFormula &written,
                                        const std::vector<bool> &secretInputs,
                                        std::span<const Port> outputs, const TfheParameters &set,
                                        const SampleRows &rows, Jumps jumps = Jumps::Composed);

} // namespace ringsmith::numbers
