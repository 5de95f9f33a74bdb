#include "dialects/Circuit/ToNetlist.h"

#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Ports.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace ringsmith::circuit {

static bool isBit(Type type) { return type.isSignlessInteger(1); }

FailureOr<Netlist> toNetlist(ModuleOp module) {
  auto main = module.lookupSymbol<func::FuncOp>(kMainName);
  if (!main || !main.getBody().hasOneBlock())
    return emitError(module.getLoc(), "a circuit needs a function @main of one block");
  if (!llvm::all_of(main.getArgumentTypes(), isBit))
    return emitError(main.getLoc(), "the arguments of a flat circuit must be single bits");

  Netlist netlist;
  DenseMap<Value, Netlist::Literal> literals;
  for (const Value argument : main.getArguments())
    literals[argument] = Netlist::input(netlist.inputs++);

  for (Operation &op : main.front().without_terminator()) {
    if (!isa<XorOp, AndOp, NotOp, ConstantOp>(op) || !isBit(op.getResult(0).getType()))
      return emitError(op.getLoc()) << "'" << op.getName() << "' is not a gate on single bits";
    const auto operand = [&](unsigned index) { return literals.lookup(op.getOperand(index)); };
    Netlist::Literal result = 0;
    if (auto constant = dyn_cast<ConstantOp>(op))
      result = constant.isOne() ? 1 : 0;
    else if (isa<NotOp>(op))
      result = operand(0) ^ 1;
    else
      result = netlist.addGate(isa<XorOp>(op) ? Netlist::Kind::Xor : Netlist::Kind::And, operand(0),
                               operand(1));
    literals[op.getResult(0)] = result;
  }
  for (const Value output : main.front().getTerminator()->getOperands())
    netlist.outputs.push_back(literals.lookup(output));
  return netlist;
}

} // namespace ringsmith::circuit
