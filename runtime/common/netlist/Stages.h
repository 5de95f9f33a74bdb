// When the nodes of a formula over its rows can be computed.
#pragma once

#include "runtime/common/netlist/Formula.h"

namespace ringsmith {

struct NodeStage {
  uint32_t passes = 0;     ///< The passes over the rows that must be complete first.
  bool isPerRow = false;   ///< Whether it differs from row to row.
  bool needsTotal = false; ///< Whether it depends on a total, or on the number of rows.
};

std::vector<NodeStage> findStages(const Formula &formula);

/// Whether any output differs from row to row.
bool hasRowResults(const Formula &formula);

} // namespace ringsmith
