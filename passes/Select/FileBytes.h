// The bytes of a circuit's inputs and outputs, before there is a manifest to give them exactly.
#pragma once

#include "passes/Model/levelled/NumberSelection.h"
#include "runtime/common/params/GateParameters.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith {

/// Each is for so many rows. `ports` is any module with the circuit's ports.
double fileBytes(mlir::ModuleOp ports, const Dataflow &graph, const Selection &selection,
                 uint64_t rows);
double fileBytes(mlir::ModuleOp ports, const NumberGraph &numbers, const NumberSelection &selection,
                 uint64_t rows);
double fileBytes(mlir::ModuleOp ports, GateParameters parameters, uint64_t rows,
                 uint32_t mostBatchRows = UINT32_MAX);

} // namespace ringsmith
