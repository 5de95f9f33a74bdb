#include "passes/FHE/Netlists.h"

#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Ports.h"
#include "passes/FHE/Program.h"
#include "runtime/common/params/Torus.h"

using namespace mlir;

namespace ringsmith::fhe {
namespace {

using Literals = DenseMap<Value, Netlist::Literal>;

bool isEncrypted(Value value) { return typeOf(value) || isLwe(value); }

/// Each result as a tree of multiplexers, which shares the branches of equal sums.
void addBootstrap(BootstrapOp op, uint32_t cells, Literals &literals, Netlist &netlist) {
  using enum Netlist::Kind;
  for (const auto [result, table] : llvm::zip_equal(op.getBits(), op.getTables())) {
    std::vector<Netlist::Literal> atCell(cells); // Once the terms so far have been added.
    for (uint32_t cell = 0; cell < cells; ++cell)
      atCell[cell] = (table >> cell % (cells / 2) ^ cell / (cells / 2)) & 1;
    for (const auto [term, weight] : llvm::zip_equal(op.getTerms(), op.getWeights())) {
      std::vector<Netlist::Literal> next = atCell;
      for (uint32_t cell = 0; cell < cells; ++cell)
        if (const Netlist::Literal moved = atCell[(cell + weight) % cells]; moved != atCell[cell])
          next[cell] = netlist.addGate(Xor, atCell[cell],
                                       netlist.addGate(And, literals.lookup(term),
                                                       netlist.addGate(Xor, atCell[cell], moved)));
      atCell = std::move(next);
    }
    literals[result] = atCell[op.getOffset() / 2 % cells];
  }
}

FailureOr<Netlist::Literal> addGates(Operation *op, const Literals &literals, Netlist &netlist) {
  if (op->getNumResults() != 1 ||
      !(isEncrypted(op->getResult(0)) || op->getResult(0).getType().isSignlessInteger(1)))
    return emitError(op->getLoc()) << "'" << op->getName() << "' is not a gate on single bits";
  if (auto constant = dyn_cast<circuit::ConstantOp>(op))
    return constant.isOne() ? 1U : 0U;
  auto gate = dyn_cast<GateOp>(op);
  const bool isProduct =
      isa<circuit::AndOp, MulOp>(op) || (gate && gate.getKind() == GateKind::And);
  const bool isNegation =
      isa<circuit::NotOp, NotOp>(op) || (gate && gate.getKind() == GateKind::Not);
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
    if (!clearOnly || !isEncrypted(argument))
      literals[argument] = Netlist::input(netlist.inputs++);
  for (Operation &op : main->front().without_terminator()) {
    if (clearOnly && isa_and_present<FHEDialect>(op.getDialect())) {
      if (isa<EncodeOp, TrivialOp>(op))
        netlist.outputs.push_back(literals.lookup(op.getOperand(0)));
      continue;
    }
    if (auto bootstrap = dyn_cast<BootstrapOp>(op)) {
      addBootstrap(bootstrap, findTfheParameters(getGatesAttr(module).getRing())->cells, literals,
                   netlist);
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

LogicalResult checkWires(ModuleOp module, func::FuncOp main, function_ref<bool(Value)> isSecret,
                         StringRef secretType) {
  const std::vector<bool> isPublic = publicWires(module);
  const size_t outputWires = countPortWires(circuit::getOutputPorts(module));
  if (isPublic.size() != main.getNumArguments() || outputWires != main.getNumResults())
    return emitError(main.getLoc())
           << "the module's ports have " << isPublic.size() << " input and " << outputWires
           << " output wires, and @main has " << main.getNumArguments() << " and "
           << main.getNumResults();
  for (const BlockArgument argument : main.getArguments())
    if (isPublic[argument.getArgNumber()] ? !argument.getType().isSignlessInteger(1)
                                          : !isSecret(argument))
      return emitError(argument.getLoc(), "a public input must be an i1, and a secret ")
             << secretType;
  return success();
}

FailureOr<Netlist> wholeNetlist(ModuleOp module) { return toNetlist(module, false); }
FailureOr<Netlist> clearNetlist(ModuleOp module) { return toNetlist(module, true); }

} // namespace ringsmith::fhe
