#pragma once

#include "passes/Model/numbers/SampleRun.h"
#include "passes/Model/numbers/Staged.h"

namespace ringsmith::numbers {

/// Shares out the outputs' precisions by how much each layer's errors move them on `rows`, and runs
/// the polynomials on those rows, with noise, until they take a quarter of each precision at most.
/// Nothing if the rows cannot tell, as they all lie in gaps. Throws TooSharp.
std::optional<StagedFormula> stageByMeasuring(Stager &stager, const SampleRows &rows,
                                              std::span<const Port> outputs);

} // namespace ringsmith::numbers
