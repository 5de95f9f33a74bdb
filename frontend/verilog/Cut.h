#pragma once

#include "frontend/netlist/Draft.h"

namespace ringsmith::verilog {

/// Nodes of a draft, in rising order.
using Cut = std::vector<uint32_t>;

/// The fewest nodes that lie on every path from an input to one of `sinks`, and of such cuts the
/// nearest to the sinks. Nothing if that takes more than `most`.
///
/// As in FlowMap, this is a maximum flow in which each node carries one unit.
std::optional<Cut> findSmallestCut(const Draft &draft, const Cut &sinks, unsigned most);

} // namespace ringsmith::verilog
