#include "passes/FHE/Netlists.h"

#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Ports.h"
#include "passes/FHE/Program.h"

using namespace mlir;

namespace ringsmith::fhe {
namespace {

using Literals = DenseMap<Value, Netlist::Literal>;

FailureOr<Netlist::Literal> addGates(Operation *op, const Literals &literals, Netlist &netlist) {
  if (op->getNumResults() != 1 ||
      !(typeOf(op->getResult(0)) || op->getResult(0).getType().isSignlessInteger(1)))
    return emitError(op->getLoc()) << "'" << op->getName() << "' is not a gate on single bits";
  if (auto constant = dyn_cast<circuit::ConstantOp>(op))
    return constant.isOne() ? 1U : 0U;
  const bool isProduct = isa<circuit::AndOp, MulOp>(op);
  const bool isNegation = isa<circuit::NotOp, NotOp>(op);
  if (!isProduct && !isNegation && !isa<circuit::XorOp>(op) &&
      !isa_and_present<FHEDialect>(op->getDialect()))
    return emitError(op->getLoc()) << "'" << op->getName() << "' is not a gate on single bits";
  Netlist::Literal result = literals.lookup(op->getOperand(0));
  for (const Value operand : op->getOperands().drop_front())
    result = netlist.addGate(isProduct ? Netlist::Kind::And : Netlist::Kind::Xor, result,
                             literals.lookup(operand));
  return isNegation ? result ^ 1 : result;
}

FailureOr<Netlist> toNetlist(ModuleOp module, bool clearOnly) {
  FailureOr<func::FuncOp> main = findMain(module);
  if (failed(main))
    return failure();
  Netlist netlist;
  Literals literals;
  for (const Value argument : main->getArguments())
    if (!clearOnly || !typeOf(argument))
      literals[argument] = Netlist::input(netlist.inputs++);
  for (Operation &op : main->front().without_terminator()) {
    if (clearOnly && isa_and_present<FHEDialect>(op.getDialect())) {
      if (isa<EncodeOp>(op))
        netlist.outputs.push_back(literals.lookup(op.getOperand(0)));
      continue;
    }
    const FailureOr<Netlist::Literal> literal = addGates(&op, literals, netlist);
    if (failed(literal))
      return failure();
    literals[op.getResult(0)] = *literal;
  }
  if (!clearOnly)
    for (const Value output : main->front().getTerminator()->getOperands())
      netlist.outputs.push_back(literals.lookup(output));
  return netlist;
}

} // namespace

std::vector<bool> publicWires(ModuleOp module) {
  std::vector<bool> isPublic;
  for (const Port &port : circuit::getInputPorts(module))
    isPublic.insert(isPublic.end(), port.wires(), port.isPublic);
  return isPublic;
}

FailureOr<Netlist> wholeNetlist(ModuleOp module) { return toNetlist(module, false); }
FailureOr<Netlist> clearNetlist(ModuleOp module) { return toNetlist(module, true); }

} // namespace ringsmith::fhe
