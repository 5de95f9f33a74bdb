// Finds the tables in a netlist: trees of multiplexers whose leaves are all constants. That is what
// a `case`, an array, a memory or a shifted constant becomes, however it was written.
#pragma once

#include "frontend/netlist/Draft.h"

namespace ringsmith::verilog {

/// A node that takes the value of one of `arms`, as `conditions` decide.
struct Multiplexer {
  llvm::SmallVector<Draft::Literal, 2> arms;
  llvm::SmallVector<Draft::Literal, 1> conditions;
};

/// By the number of the node.
using Multiplexers = llvm::DenseMap<uint32_t, Multiplexer>;

/// Turns each table into a lookup, indexed by the fewest wires that decide all its conditions.
/// The nodes below `namedNodes` are the source's own wires, which give an index its order.
void findTables(Draft &draft, const Multiplexers &multiplexers, uint32_t namedNodes);

} // namespace ringsmith::verilog
