// The netlist formats. Each reader gives single gates and Verilog's tables, or throws ReadFailure.
#pragma once

#include "frontend/Read.h"
#include "frontend/Source.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace ringsmith {

/// `format` is that of a netlist: neither Circ nor Mlir. `options` matter to Verilog only.
mlir::OwningOpRef<mlir::ModuleOp> readNetlist(llvm::SourceMgr &sources, const Source &source,
                                              Format format, const ReadOptions &options = {});

} // namespace ringsmith
