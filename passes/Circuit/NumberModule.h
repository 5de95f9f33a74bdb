// Between a module of numbers and the formulas on which the algorithms in numbers/ work.
#pragma once

#include "passes/Model/numbers/Traced.h"

#include "mlir/IR/BuiltinOps.h"

namespace ringsmith {

/// Runs `make`, and puts its formula in place of @main, with its ranges on the output ports. If it
/// throws FormulaError, that is reported instead. Origins are positions in `locations`. If @main
/// `wasFlat`, the ports have ranges already, and the formula may be an approximation.
mlir::LogicalResult replaceMain(mlir::ModuleOp module, llvm::ArrayRef<mlir::Location> locations,
                                bool wasFlat, llvm::function_ref<numbers::TracedFormula()> make);

struct FlatNumbers {
  numbers::TracedFormula formula; ///< Each node has an origin of its own.
  std::vector<mlir::Location> locations;
  std::vector<bool> secretInputs;
};
mlir::FailureOr<FlatNumbers> readFlatNumbers(mlir::ModuleOp module);

/// `replaceMain` for a change to a flat module, which is told the inputs that are secret. A circuit
/// of bits is left alone.
using FormulaRewrite = llvm::function_ref<numbers::TracedFormula(const numbers::TracedFormula &,
                                                                 const std::vector<bool> &)>;
mlir::LogicalResult rewriteMain(mlir::ModuleOp module, FormulaRewrite rewrite);

} // namespace ringsmith
