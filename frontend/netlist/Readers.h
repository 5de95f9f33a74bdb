// The netlist formats. Each reader gives the flat form, gate for gate, or throws ReadFailure.
#pragma once

#include "frontend/Source.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace ringsmith {

/// `format` is that of a netlist: neither Circ nor Mlir. `top` names a Verilog module.
mlir::OwningOpRef<mlir::ModuleOp> readNetlist(llvm::SourceMgr &sources, const Source &source,
                                              Format format, llvm::StringRef top = "");

} // namespace ringsmith
