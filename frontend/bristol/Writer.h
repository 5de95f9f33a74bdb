#pragma once

#include "runtime/common/netlist/Netlist.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace ringsmith {

/// Writes Bristol Fashion, in which ports have widths but no names, and are all secret.
void writeBristol(llvm::raw_ostream &out, const Netlist &netlist, std::span<const Port> inputs,
                  std::span<const Port> outputs);

} // namespace ringsmith
