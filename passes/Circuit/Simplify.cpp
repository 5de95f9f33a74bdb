#include "dialects/Circuit/CircuitOps.h"
#include "passes/Circuit/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace ringsmith::circuit;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITSIMPLIFY
#include "passes/Circuit/Passes.h.inc"

namespace {

/// Equal for gates that compute the same: the kind, then the operands or the constant.
using GateKey = std::tuple<OperationName, const void *, const void *>;

GateKey getKey(Operation *gate) {
  if (auto constant = dyn_cast<ConstantOp>(gate))
    return {gate->getName(), constant.getValueAttr().getAsOpaquePointer(), nullptr};
  const void *first = gate->getOperands().front().getAsOpaquePointer();
  const void *last = gate->getOperands().back().getAsOpaquePointer();
  return {gate->getName(), std::min(first, last, std::less()), std::max(first, last, std::less())};
}

bool isAllOnes(Value value) {
  auto constant = value.getDefiningOp<ConstantOp>();
  return constant && constant.getValueAttr().getValue().isAllOnes();
}

/// A simpler value equal to the gate's, which may be that of a new gate just before it, or null.
Value fold(Operation *gate) {
  if (isa<ConstantOp>(gate))
    return {};
  OpBuilder builder(gate);
  SmallVector<OpFoldResult, 1> folded;
  if (succeeded(gate->fold(folded)) && !folded.empty()) {
    if (auto value = dyn_cast<Value>(folded.front()))
      return value;
    return ConstantOp::create(builder, gate->getLoc(),
                              cast<IntegerAttr>(cast<Attribute>(folded.front())));
  }
  // Folding has moved any constant to the right.
  if (auto sum = dyn_cast<XorOp>(gate); sum && isAllOnes(sum.getRhs()))
    return NotOp::create(builder, sum.getLoc(), sum.getLhs());
  return {};
}

struct SimplifyPass : impl::CircuitSimplifyBase<SimplifyPass> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>())
      for (Block &block : function)
        simplifyBlock(block);
  }

  void simplifyBlock(Block &block) {
    DenseMap<GateKey, Value> known;
    for (Operation &op : llvm::make_early_inc_range(block))
      if (isa<XorOp, AndOp, OrOp, NotOp, ConstantOp>(op))
        simplifyGate(&op, known);
  }

  void simplifyGate(Operation *gate, DenseMap<GateKey, Value> &known) {
    Operation *previous = gate->getPrevNode();
    Value result = fold(gate);
    if (result) {
      ++numFolded;
    } else {
      const auto [entry, isNew] = known.try_emplace(getKey(gate), gate->getResult(0));
      if (isNew)
        return;
      result = entry->second;
      ++numShared;
    }
    Operation *created = gate->getPrevNode() == previous ? nullptr : gate->getPrevNode();
    gate->getResult(0).replaceAllUsesWith(result);
    gate->erase();
    if (created)
      simplifyGate(created, known); // Ends soon: it is a NOT or a constant.
  }
};

} // namespace
} // namespace ringsmith
