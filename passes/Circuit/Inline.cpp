#include "dialects/Circuit/Ports.h"
#include "passes/Circuit/Limits.h"
#include "passes/Circuit/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_CIRCUITINLINE
#include "passes/Circuit/Passes.h.inc"

namespace {

/// Later passes recurse into loops, and printing a location recurses into calls.
constexpr int64_t kMaxNesting = 500;

/// Measures functions as they would be after inlining, and refuses what cannot be inlined.
class Surveyor {
public:
  struct Extent {
    int64_t operations = 0;
    int64_t nesting = 0;
  };

  explicit Surveyor(SymbolTable &symbols) : symbols(symbols) {}

  FailureOr<Extent> measureFunction(func::FuncOp function, Location call, int64_t depth) {
    if (!function.getBody().hasOneBlock())
      return emitError(call) << "@" << function.getName() << " needs a body of one block";
    if (const auto known = measured.find(function); known != measured.end())
      return known->second;
    if (!started.insert(function).second)
      return emitError(call) << "@" << function.getName() << " is recursive, so it has no end";
    const FailureOr<Extent> extent = measureRegions(function, depth);
    if (succeeded(extent))
      measured[function] = *extent;
    return extent;
  }

private:
  FailureOr<Extent> measureRegions(Operation *parent, int64_t depth) {
    Extent total;
    for (Region &region : parent->getRegions())
      for (Operation &op : region.getOps()) {
        const FailureOr<Extent> inner = measureOperation(op, depth + 1);
        if (failed(inner))
          return failure();
        total.operations += inner->operations + 1;
        total.nesting = std::max(total.nesting, inner->nesting + 1);
        if (total.operations > circuit::kMaxOperations)
          return refuseGrowth(op.getLoc(), "inlining this");
      }
    return total;
  }

  FailureOr<Extent> measureOperation(Operation &op, int64_t depth) {
    FailureOr<Extent> extent = Extent();
    if (depth <= kMaxNesting) {
      auto call = dyn_cast<func::CallOp>(op);
      extent =
          call ? measureFunction(symbols.lookup<func::FuncOp>(call.getCallee()), op.getLoc(), depth)
               : measureRegions(&op, depth);
    }
    if (succeeded(extent) && depth + extent->nesting > kMaxNesting)
      return emitError(op.getLoc()) << "calls and loops nest more than " << kMaxNesting << " deep";
    return extent;
  }

  SymbolTable &symbols;
  DenseMap<Operation *, Extent> measured;
  DenseSet<Operation *> started;
};

/// Replaces `call` by a copy of `body`, and adds the calls in that copy to `pending`.
void inlineCall(func::CallOp call, Block &body, SmallVectorImpl<func::CallOp> &pending) {
  OpBuilder builder(call);
  IRMapping copies;
  copies.map(body.getArguments(), call.getOperands());
  for (Operation &op : body.without_terminator())
    builder.clone(op, copies)->walk([&](Operation *copy) {
      copy->setLoc(CallSiteLoc::get(copy->getLoc(), call.getLoc()));
      if (auto inner = dyn_cast<func::CallOp>(copy))
        pending.push_back(inner);
    });
  for (auto [result, returned] : llvm::zip(call.getResults(), body.getTerminator()->getOperands()))
    result.replaceAllUsesWith(copies.lookup(returned));
  call.erase();
}

struct InlinePass : impl::CircuitInlineBase<InlinePass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SymbolTable symbols(module);
    auto main = symbols.lookup<func::FuncOp>(circuit::kMainName);
    if (!main) {
      emitError(module.getLoc(), "a circuit needs a function @main");
      return signalPassFailure();
    }
    if (failed(Surveyor(symbols).measureFunction(main, main.getLoc(), 0)))
      return signalPassFailure();

    SmallVector<func::CallOp> pending;
    main.walk([&](func::CallOp call) { pending.push_back(call); });
    for (; !pending.empty(); ++numInlined) {
      func::CallOp call = pending.pop_back_val();
      inlineCall(call, symbols.lookup<func::FuncOp>(call.getCallee()).front(), pending);
    }
    for (auto function : llvm::make_early_inc_range(module.getOps<func::FuncOp>()))
      if (function != main)
        function.erase();
  }
};

} // namespace
} // namespace ringsmith
