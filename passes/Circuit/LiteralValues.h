#pragma once

#include "dialects/Circuit/CircuitOps.h"
#include "runtime/common/netlist/Netlist.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace ringsmith {

/// Writes gates into a block whose arguments are the inputs. Literals are numbered as in a
/// `Netlist`, and a constant or a NOT is made where it is first used.
class LiteralValues {
public:
  explicit LiteralValues(mlir::Block &body)
      : builder(mlir::OpBuilder::atBlockEnd(&body)), values(2) {
    for (const mlir::Value input : body.getArguments())
      define(input);
  }

  void addGate(bool isAnd, Netlist::Literal a, Netlist::Literal b, mlir::Location loc) {
    const mlir::Value lhs = valueOf(a, loc);
    const mlir::Value rhs = valueOf(b, loc);
    define(isAnd ? mlir::Value(circuit::AndOp::create(builder, loc, lhs, rhs))
                 : mlir::Value(circuit::XorOp::create(builder, loc, lhs, rhs)));
  }

  void finish(llvm::ArrayRef<Netlist::Literal> outputs, mlir::Location loc) {
    mlir::func::ReturnOp::create(
        builder, loc,
        llvm::map_to_vector(outputs, [&](Netlist::Literal each) { return valueOf(each, loc); }));
  }

private:
  void define(mlir::Value node) { values.insert(values.end(), {node, {}}); }

  mlir::Value valueOf(Netlist::Literal literal, mlir::Location loc) {
    if (!values[literal] && literal < 2)
      values[literal] = circuit::ConstantOp::create(builder, loc, literal == 1);
    else if (!values[literal])
      values[literal] = circuit::NotOp::create(builder, loc, values[literal ^ 1]);
    return values[literal];
  }

  mlir::OpBuilder builder;
  std::vector<mlir::Value> values;
};

} // namespace ringsmith
