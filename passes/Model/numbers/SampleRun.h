// Runs a formula on sample rows, in doubles and a node at a time.
#pragma once

#include "passes/Model/numbers/Traced.h"

#include <span>

namespace ringsmith::numbers {

struct SampleRows {
  size_t count = 0;
  std::vector<double> values; ///< [row][wire]
  size_t uncounted = 0;       ///< So many of the first rows have no part in a total.

  [[nodiscard]] size_t wires() const { return values.size() / count; }
};

/// Sees the values that a node has in a run of rows, and may change them. Those of a tensor are
/// [row][element], with the padding last.
using SampleVisitor = std::function<void(NodeId, std::span<double>)>;

/// Unless the formula has totals, the rows go through it in several runs, which bounds the memory.
/// Within the gap of a jump, a value is NaN if `marksGaps`.
void runSamples(const TracedFormula &formula, const SampleRows &rows, bool marksGaps,
                const SampleVisitor &visit);

} // namespace ringsmith::numbers
