// A constant that is compared with a secret real is a *threshold*. Its digits would shape the
// gates, and so the parameters that a client and every file show. So it becomes a public input
// before anything is folded, and gets its value back only in the evaluator's manifest.
#pragma once

#include "passes/Circuit/ReadNumbers.h"

namespace ringsmith {

struct Manifest;

/// Gives `written` the ports that stand for its thresholds, and the module their `orderKey`s. A
/// constant that is not strictly inside the range of its input stays.
void hideThresholds(mlir::ModuleOp module, WrittenFormula &written);

/// Each takes those ports out of the manifest, and puts their values into one of its circuits: that
/// which is written, or that from the public inputs to the plaintexts.
void bindReference(mlir::ModuleOp module, Manifest &manifest);
void bindClearPart(mlir::ModuleOp module, Manifest &manifest);

} // namespace ringsmith
