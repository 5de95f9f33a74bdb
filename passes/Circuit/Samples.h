// The rows of `--calibrate`, which travel with a module until its functions are approximated.
#pragma once

#include "passes/Model/numbers/SampleRun.h"
#include "runtime/common/io/NumberRows.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith {

/// `rows` has the wires of the module's inputs, as numbers.
void setSamples(mlir::ModuleOp module, const NumberRows &rows);

/// No rows if it has none. Each ends in the values of any thresholds.
numbers::SampleRows getSamples(mlir::ModuleOp module);

} // namespace ringsmith
