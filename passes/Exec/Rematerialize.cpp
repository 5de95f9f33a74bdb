#include "dialects/Exec/ExecOps.h"
#include "dialects/FHE/ModuleAttrs.h"
#include "passes/Exec/Dependence.h"
#include "passes/Exec/Passes.h"
#include "passes/FHE/Program.h"
#include "passes/Model/levelled/MinCut.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_EXECREMATERIALIZE
#include "passes/Exec/Passes.h.inc"

namespace {

using namespace exec;

/// Sums and modulus switches only move memory.
bool isCheapToRepeat(Operation *op) {
  auto batch = dyn_cast<BatchOp>(op);
  return batch ? batch.getStep().traits().turn == StepTraits::Turn::ModSwitch
               : isa<AddOp, AddOneOp, ScaleOp>(op);
}

/// The polynomials that depend on uniform inputs alone.
class UniformPolys {
public:
  UniformPolys(Block &body, const Parameters &parameters)
      : dependences(body), ring(parameters.ring), unitBytes(parameters.unitBytes()) {
    for (Operation &op : body)
      if (dependences.of(&op) == Dependence::UniformInputs)
        for (const Value poly : op.getResults()) {
          numbers[poly] = polys.size();
          polys.push_back(poly);
        }
    for (const Value poly : polys)
      isReadByRows.push_back(llvm::any_of(
          poly.getUsers(), [&](Operation *user) { return !dependences.isOnce(user); }));
  }

  /// The smallest set from which cheap operations give all that the batches read.
  [[nodiscard]] std::vector<bool> leastToKeep() const {
    VertexCut cut(polys.size());
    for (const auto [number, poly] : llvm::enumerate(polys)) {
      cut.setCost(number, static_cast<int32_t>(units(poly)));
      if (isReadByRows[number])
        cut.addSink(number);
      if (!isCheapToRepeat(poly.getDefiningOp()))
        cut.addSource(number);
      else
        for (const Value operand : poly.getDefiningOp()->getOperands())
          if (const auto from = numbers.find(operand); from != numbers.end())
            cut.addEdge(from->second, number);
    }
    return std::move(cut).solve(VertexCut::Nearest::Sinks);
  }

  [[nodiscard]] uint64_t bytes(const std::vector<bool> &chosen) const {
    uint64_t total = 0;
    for (const auto [number, poly] : llvm::enumerate(polys))
      total += chosen[number] ? units(poly) : 0;
    return total * unitBytes;
  }

  /// Gives the batches their own copies of the operations that follow `kept`.
  void repeatAfter(const std::vector<bool> &kept) {
    std::vector<bool> isNeeded = isReadByRows;
    for (size_t number = polys.size(); number-- > 0;)
      if (isNeeded[number] && !kept[number])
        for (const Value operand : polys[number].getDefiningOp()->getOperands())
          if (const auto from = numbers.find(operand); from != numbers.end())
            isNeeded[from->second] = true;
    IRMapping copies;
    for (auto [number, poly] : llvm::enumerate(polys))
      if (isNeeded[number] && !kept[number]) {
        if (Operation *op = poly.getDefiningOp(); !copies.contains(poly))
          OpBuilder(op)
              .clone(*op, copies)
              ->setAttr(kRepeatedAttrName, UnitAttr::get(op->getContext()));
        poly.replaceUsesWithIf(copies.lookup(poly),
                               [&](OpOperand &use) { return !dependences.isOnce(use.getOwner()); });
      }
  }

  std::vector<bool> isReadByRows;

private:
  [[nodiscard]] uint32_t units(Value poly) const { return typeOf(poly).units(ring.nttUnits()); }

  Dependences dependences;
  Ring ring;
  uint64_t unitBytes;
  std::vector<Value> polys; ///< In the order of the block.
  DenseMap<Value, uint32_t> numbers;
};

struct RematerializePass : impl::ExecRematerializeBase<RematerializePass> {
  using Base::Base;

  void runOnOperation() override {
    FailureOr<func::FuncOp> main = fhe::findMain(getOperation());
    if (failed(main))
      return signalPassFailure();
    const fhe::ParametersAttr parameters = fhe::getParametersAttr(getOperation());
    if (!parameters) {
      emitError(getOperation().getLoc(), "expected a module as fhe-to-exec leaves it");
      return signalPassFailure();
    }
    fhe::eraseDeadOps(*main);
    UniformPolys uniform(main->front(), fhe::toParameters(parameters));
    const uint64_t lasting = uniform.bytes(uniform.isReadByRows);
    if (lasting <= leastSaving)
      return;
    if (const std::vector<bool> kept = uniform.leastToKeep();
        lasting - uniform.bytes(kept) > leastSaving) {
      uniform.repeatAfter(kept);
      fhe::eraseDeadOps(*main);
    }
  }
};

} // namespace
} // namespace ringsmith
