// Combinational Verilog and SystemVerilog, by way of Yosys.
#pragma once

#include "frontend/Read.h"
#include "frontend/netlist/Draft.h"

namespace ringsmith {

/// Adds the design's other files to `sources` and `places`. Throws Error if Yosys cannot run.
Draft parseVerilog(llvm::SourceMgr &sources, const Source &source, Places &places,
                   const ReadOptions &options);

} // namespace ringsmith
