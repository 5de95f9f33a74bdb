// What a program in the `fhe` dialect computes, as gates in the clear.
#pragma once

#include "runtime/netlist/Netlist.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith::fhe {

/// Whether each input wire of the module's ports is public.
std::vector<bool> publicWires(mlir::ModuleOp module);

/// From all the input wires to the outputs.
mlir::FailureOr<Netlist> wholeNetlist(mlir::ModuleOp module);

/// From the public input wires to the operand of each `fhe.encode`, in order.
mlir::FailureOr<Netlist> clearNetlist(mlir::ModuleOp module);

} // namespace ringsmith::fhe
