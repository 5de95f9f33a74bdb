#include "passes/Circuit/Passes.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITREMOVEDEADGATES
#include "passes/Circuit/Passes.h.inc"

namespace {

struct RemoveDeadGatesPass : impl::CircuitRemoveDeadGatesBase<RemoveDeadGatesPass> {
  void runOnOperation() override {
    // Backwards, a gate is seen after all of its users, so one sweep removes whole cones.
    getOperation().walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
      if (op->getNumResults() == 0 || !isOpTriviallyDead(op))
        return;
      op->erase();
      ++numRemoved;
    });
  }
};

} // namespace
} // namespace ringsmith
