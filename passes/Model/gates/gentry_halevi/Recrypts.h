#pragma once

#include "passes/Model/gates/gentry_halevi/Sizes.h"
#include "runtime/common/netlist/Netlist.h"

namespace ringsmith::gates {

/// When a gate's result is recrypted before any reader needs that.
enum class Eagerness : uint8_t {
  Never,
  Shared, ///< If it has several readers, and is too large to multiply by a recrypted wire.
  Always
};

/// Goes through the gates in order, and recrypts the larger operand of one whose result could not
/// itself be recrypted. Later readers share that recrypt. Outputs are left fit to decrypt.
GateProgram placeRecrypts(const Netlist &netlist, const Sizes &sizes, Eagerness eagerness);

} // namespace ringsmith::gates
