// The passes that read a flat circuit.
#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "dialects/Circuit/ToNetlist.h"
#include "passes/FHE/Formulas.h"
#include "passes/FHE/Layouts.h"
#include "passes/FHE/Netlists.h"
#include "passes/FHE/NumberProgram.h"
#include "passes/FHE/Passes.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITMEASURE
#define GEN_PASS_DEF_CIRCUITTOFHE
#include "passes/FHE/Passes.h.inc"

namespace {

using fhe::CiphertextType;

struct Size {
  int64_t depth = 0;
  int64_t products = 0;
};

FailureOr<Size> measureBits(const FailureOr<Netlist> &netlist) {
  if (failed(netlist))
    return failure();
  std::vector<int64_t> depths(netlist->inputs + 1);
  Size size;
  for (const Netlist::Gate &gate : netlist->gates) {
    const int64_t own = gate.kind == Netlist::Kind::And ? 1 : 0;
    depths.push_back(std::max(depths[gate.lhs / 2], depths[gate.rhs / 2]) + own);
    size.products += own;
  }
  for (const Netlist::Literal output : netlist->outputs)
    size.depth = std::max(size.depth, depths[output / 2]);
  return size;
}

FailureOr<Size> measureNumbers(ModuleOp module) {
  const FailureOr<circuit::LocatedFormula> located = fhe::mainFormula(module);
  if (failed(located))
    return failure();
  const Formula &formula = located->formula;
  const std::vector<uint32_t> depths = fhe::productDepths(formula);
  Size size{0, std::ranges::count(formula.nodes, Formula::Kind::Product, &Formula::Node::kind)};
  for (const Formula::NodeId output : formula.outputs)
    size.depth = std::max<int64_t>(size.depth, depths[output]);
  return size;
}

struct MeasurePass : impl::CircuitMeasureBase<MeasurePass> {
  void runOnOperation() override {
    const ModuleOp module = getOperation();
    const FailureOr<Size> size = circuit::getPortKind(module) == circuit::PortKind::Numbers
                                     ? measureNumbers(module)
                                     : measureBits(getAnalysis<circuit::NetlistAnalysis>());
    if (failed(size))
      return signalPassFailure();
    module->setAttr(fhe::kSourceAttrName,
                    fhe::SourceAttr::get(&getContext(), size->depth, size->products));
    markAllAnalysesPreserved();
  }
};

class Converter {
public:
  explicit Converter(func::FuncOp main) : main(main), builder(main.getContext()) {}

  void run(const std::vector<bool> &isPublic) {
    for (BlockArgument argument : main.getArguments())
      if (!isPublic[argument.getArgNumber()]) {
        argument.setType(type(1));
        ciphertexts[argument] = argument;
      }
    for (Operation &op : main.front().without_terminator())
      if (llvm::any_of(op.getOperands(), [&](Value wire) { return ciphertexts.contains(wire); }))
        convertGate(&op);
    Operation *terminator = main.front().getTerminator();
    builder.setInsertionPoint(terminator);
    fhe::setOutputs(main, operandsOf(terminator));
    fhe::eraseDeadOps(main);
  }

private:
  CiphertextType type(int degree) {
    return builder.getType<CiphertextType>(degree, fhe::Form::Undecided,
                                           CiphertextType::kUndecided);
  }

  SmallVector<Value> operandsOf(Operation *op) {
    return llvm::map_to_vector(op->getOperands(), [&](Value wire) {
      if (const Value ciphertext = ciphertexts.lookup(wire))
        return ciphertext;
      Value &plaintext = plaintexts[wire];
      if (!plaintext)
        plaintext = fhe::EncodeOp::create(builder, wire.getLoc(), type(0), wire);
      return plaintext;
    });
  }

  void convertGate(Operation *gate) {
    builder.setInsertionPoint(gate);
    const SmallVector<Value> operands = operandsOf(gate);
    const CiphertextType undecided = type(CiphertextType::kUndecided);
    Value &result = ciphertexts[gate->getResult(0)];
    if (isa<circuit::AndOp>(gate))
      result = fhe::MulOp::create(builder, gate->getLoc(), undecided, operands[0], operands[1]);
    else if (isa<circuit::XorOp>(gate))
      result = fhe::AddOp::create(builder, gate->getLoc(), undecided, operands);
    else
      result = fhe::NotOp::create(builder, gate->getLoc(), undecided, operands[0]);
  }

  func::FuncOp main;
  OpBuilder builder;
  DenseMap<Value, Value> ciphertexts;
  DenseMap<Value, Value> plaintexts;
};

struct CircuitToFHEPass : impl::CircuitToFHEBase<CircuitToFHEPass> {
  using CircuitToFHEBase::CircuitToFHEBase;

  void runOnOperation() override {
    if (circuit::getPortKind(getOperation()) == circuit::PortKind::Numbers) {
      if (failed(fhe::convertNumbers(getOperation(), checkPacking)))
        signalPassFailure();
      return;
    }
    if (circuit::getMaxRows(getOperation()) != 0) {
      emitError(getOperation().getLoc(), "a ring of bits takes no totals over the rows");
      return signalPassFailure();
    }
    if (failed(getAnalysis<circuit::NetlistAnalysis>()))
      return signalPassFailure();
    auto main = getOperation().lookupSymbol<func::FuncOp>(circuit::kMainName);
    std::vector<bool> isPublic = fhe::publicWires(getOperation());
    isPublic.resize(main.getNumArguments());
    Converter(main).run(isPublic);
  }
};

} // namespace
} // namespace ringsmith
