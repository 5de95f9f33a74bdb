// Between the flat form of an arithmetic circuit and `Formula`, which it mirrors op for node.
#pragma once

#include "runtime/common/netlist/Formula.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace ringsmith::circuit {

/// Whether the function takes, gives or computes a number.
bool hasNumberValues(mlir::func::FuncOp function);
/// Whether the module is flattened into numbers: it has one, or is over its rows.
bool needsNumbers(mlir::ModuleOp module);
/// The most rows that the circuit sums over, or 0 if it gives a result for each row.
uint64_t getMaxRows(mlir::ModuleOp module);

struct LocatedFormula {
  Formula formula;
  std::vector<mlir::Location> locations; ///< One for each node.
};

/// The nodes of a function in flat form, with the ranges that its types state. A constant is a sum
/// without operands. Reports an error at the first thing that is not flat.
mlir::FailureOr<LocatedFormula> toFormula(mlir::func::FuncOp flat);
/// The inverse, at the builder's insertion point.
mlir::func::FuncOp buildFunction(mlir::OpBuilder &builder, llvm::StringRef name,
                                 const LocatedFormula &located);

} // namespace ringsmith::circuit
