#include "dialects/FHE/FHEOps.h"
#include "passes/Exec/Dependence.h"
#include "passes/Exec/Passes.h"
#include "passes/Exec/Tasks.h"
#include "passes/Model/scheduling/Batching.h"
#include "passes/Model/scheduling/Placement.h"
#include "runtime/common/manifest/Manifest.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_EXECBATCH
#include "passes/Exec/Passes.h.inc"

namespace {

using namespace exec;

/// The start and end of a launch leave a GPU idle for about as long as it takes to move this much
/// between host and device.
constexpr uint64_t kLaunchCostBytes = 512 << 10;

/// Of ever narrower launches that fit, those that lose the least time to launches and transfers.
LaunchOrder fitToCapacity(const Tasks &tasks, uint64_t launchUnits, uint64_t capacity) {
  LaunchOrder best;
  uint64_t leastCost = UINT64_MAX;
  for (;; launchUnits /= 2) {
    LaunchOrder order = batchTasks(tasks.graph, launchUnits);
    const uint64_t launchCost = order.size() * kLaunchCostBytes;
    if (launchCost >= leastCost)
      return best;
    if (leastArenaUnits(tasks.graph, order) > capacity) {
      if (launchUnits == 0)
        return leastCost == UINT64_MAX ? order : best;
      continue;
    }
    const uint64_t moved = placeBuffers(tasks.graph, order, capacity).movedUnits;
    if (const uint64_t cost = launchCost + moved * tasks.unitBytes(); cost < leastCost) {
      leastCost = cost;
      best = std::move(order);
    }
    if (moved == 0 || launchUnits == 0)
      return best;
  }
}

/// Small tables slow the transforms, so they are taken only where full ones would not fit, or would
/// push values to the host for a good share of the memory.
bool needsCompactTwiddles(const Tasks &tasks, uint64_t memoryLimit) {
  constexpr uint64_t kLeastShare = 16;
  const LaunchOrder narrowest = batchTasks(tasks.graph, 0);
  const uint64_t capacity = tasks.capacityWithin(memoryLimit);
  if (leastArenaUnits(tasks.graph, narrowest) > capacity)
    return true;
  const uint64_t saved = overheadBytes(tasks.parameters) - overheadBytes(tasks.parameters, true);
  return saved * kLeastShare >= memoryLimit &&
         placeBuffers(tasks.graph, narrowest, capacity).hostUnits != 0;
}

void merge(const Tasks &tasks, const std::vector<TaskId> &launch, OpBuilder &builder) {
  SmallVector<Value> inputs;
  SmallVector<Value> outputs;
  SmallVector<Attribute> weights;
  uint32_t count = 0;
  for (const TaskId task : launch) {
    auto batch = cast<BatchOp>(tasks.ops[task]);
    llvm::append_range(inputs, batch.getInputs());
    llvm::append_range(outputs, batch.getOutputs());
    if (const ArrayAttr own = batch.getWeightsAttr())
      llvm::append_range(weights, own);
    count += batch.getCount();
  }
  auto first = cast<BatchOp>(tasks.ops[launch.front()]);
  auto merged =
      BatchOp::create(builder, first.getLoc(), TypeRange(ValueRange(outputs)), first.getStep(),
                      count, inputs, weights.empty() ? nullptr : builder.getArrayAttr(weights));
  inheritRepetition(merged, first);
  for (auto [before, after] : llvm::zip(outputs, merged.getOutputs()))
    before.replaceAllUsesWith(after);
  for (const TaskId task : launch)
    tasks.ops[task]->erase();
}

struct BatchPass : impl::ExecBatchBase<BatchPass> {
  using Base::Base;

  void runOnOperation() override {
    FailureOr<Tasks> tasks = Tasks::read(getOperation());
    if (failed(tasks))
      return signalPassFailure();
    if (memoryLimit != 0 && needsCompactTwiddles(*tasks, memoryLimit)) {
      tasks->compactTwiddles = true;
      getOperation()->setAttr(kCompactAttrName, UnitAttr::get(&getContext()));
    }
    const uint64_t launchUnits = launchBytes / tasks->unitBytes();
    const LaunchOrder order =
        memoryLimit == 0 ? batchTasks(tasks->graph, launchUnits)
                         : fitToCapacity(*tasks, launchUnits, tasks->capacityWithin(memoryLimit));
    Block &body = tasks->main.front();
    OpBuilder builder(body.getTerminator());
    for (const std::vector<TaskId> &launch : order)
      if (launch.size() == 1)
        tasks->ops[launch.front()]->moveBefore(body.getTerminator());
      else
        merge(*tasks, launch, builder);
    for (SinkOp sink : llvm::to_vector(body.getOps<SinkOp>()))
      if (sink.getRole() == Role::Output)
        sink->moveBefore(body.getTerminator());
  }
};

} // namespace
} // namespace ringsmith
