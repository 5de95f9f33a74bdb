// Refuses the slips in Verilog that Yosys lets pass, and that would give wrong values.
#pragma once

#include "frontend/netlist/Yosys.h"

namespace ringsmith {

/// Makes Yosys warn of a wire that is read and has two drivers. On a copy, each assignment becomes
/// a cell, so that a constant counts as a driver; an inverter, because `opt_clean` removes buffers.
inline constexpr llvm::StringLiteral kCheckDrivers =
    "design -push-copy; insbuf -buf $_NOT_ A Y; opt_clean; check; design -pop";

/// Prints the memories that nothing writes, for `checkMemories`.
inline constexpr llvm::StringLiteral kListMemories =
    "select t:$mem_v2 r:WR_PORTS=0 %i; write_rtlil -selected; select -clear";

/// Fails at Yosys's error and at the warnings that mean wrong values, and passes the others on.
void checkMessages(const Source &source, const YosysRun &run, llvm::StringRef top);

/// Fails at a memory without contents, and warns of one with gaps.
void checkMemories(const Source &source, llvm::StringRef listing);

} // namespace ringsmith
