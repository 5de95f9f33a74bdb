#include "dialects/FHE/FHEOps.h"
#include "passes/Exec/Passes.h"
#include "passes/Exec/Tasks.h"
#include "passes/Model/scheduling/Placement.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_EXECPLANBUFFERS
#include "passes/Exec/Passes.h.inc"

namespace {

using namespace exec;

/// Writes a placement as `exec.place` and `exec.launch` operations.
class Writer {
public:
  Writer(const Tasks &tasks, const Placement &placement, Block *target)
      : tasks(tasks), placement(placement), main(tasks.main), builder(main.getContext()) {
    builder.setInsertionPointToStart(target);
  }

  MemoryAttr run() {
    for (const BufferId key : ArrayRef(tasks.graph.keys).take_front(tasks.parameters.keys.size()))
      place(main.getLoc(), Role::Key, placement.initial.at(key), 0, APFloat(0.0));
    for (SourceOp source : main.getOps<SourceOp>())
      placeSource(source);
    for (const auto [index, op, launch] : llvm::enumerate(tasks.ops, placement.launches)) {
      transfer(op->getLoc(), builder.getAttr<SpillAttr>(), launch.spills);
      transfer(op->getLoc(), builder.getAttr<FillAttr>(), launch.fills);
      if (auto probe = dyn_cast<SinkOp>(op))
        placeSink(probe, launch.rows);
      else
        launchBatch(cast<BatchOp>(op), launch.rows).setLive(launch.liveUnits);
      if (index + 1 == placement.onceLaunches)
        endOnce(op->getLoc());
    }
    ArrayRef<Address> outputs = placement.outputs;
    for (SinkOp sink : main.getOps<SinkOp>())
      if (sink.getRole() == Role::Output) {
        placeSink(sink, outputs.take_front(sink.getPolys().size()));
        outputs = outputs.drop_front(sink.getPolys().size());
      }
    func::ReturnOp::create(builder, main.getLoc());
    return builder.getAttr<MemoryAttr>(placement.arenaUnits, placement.hostUnits, 0U, onceLaunches,
                                       nullptr, nullptr, countTotals());
  }

private:
  /// Those that are complete after each pass; null if there are none.
  DenseI32ArrayAttr countTotals() {
    SmallVector<int32_t> counts;
    for (const auto [op, task] : llvm::zip(tasks.ops, tasks.graph.tasks))
      if (auto batch = dyn_cast<BatchOp>(op); batch && batch.getStep().traits().addsToTotal) {
        counts.resize(task.passes + 1, counts.empty() ? 0 : counts.back());
        counts.back() += static_cast<int32_t>(batch.getCount());
      }
    return counts.empty() ? nullptr : builder.getDenseI32ArrayAttr(counts);
  }

  void endOnce(Location location) {
    transfer(location, builder.getAttr<SpillAttr>(), placement.onceSpills);
    const auto launches = builder.getInsertionBlock()->getOps<LaunchOp>();
    onceLaunches = std::distance(launches.begin(), launches.end());
  }

  void place(Location location, Role role, ArrayRef<Address> addresses, uint32_t limbs,
             const APFloat &noise, Attribute factor = nullptr, Attribute lanes = nullptr) {
    PlaceOp::create(builder, location, role, llvm::to_vector_of<int32_t>(addresses), limbs, noise,
                    factor, lanes);
  }

  void placeSink(SinkOp sink, ArrayRef<Address> addresses) {
    place(sink.getLoc(), sink.getRole(), addresses, sink.getLimbs(), sink.getLog2Noise(),
          sink.getFactorAttr());
  }

  void placeSource(SourceOp source) {
    SmallVector<Address> addresses;
    uint32_t limbs = 0;
    for (const Value poly : source.getPolys())
      if (const auto found = placement.initial.find(tasks.buffers.lookup(poly));
          found != placement.initial.end()) {
        addresses.push_back(found->second);
        limbs = typeOf(poly).getLimbs();
      }
    place(source.getLoc(), source.getRole(), addresses, limbs, source.getLog2Noise(),
          source.getFactorAttr(), source.getLanesAttr());
  }

  void transfer(Location location, StepAttr step, const std::vector<Transfer> &transfers) {
    SmallVector<int32_t> rows;
    for (const Transfer &row : transfers)
      llvm::append_range(rows, row);
    if (!rows.empty())
      LaunchOp::create(builder, location, step, transfers.size(), rows, nullptr, nullptr, nullptr);
  }

  /// From all the operands, any keys and all the results, to a row for each instance.
  LaunchOp launchBatch(BatchOp batch, ArrayRef<Address> addresses) {
    const uint32_t count = batch.getCount();
    const size_t inputs = batch.getInputs().size() / count;
    const size_t outputs = batch.getOutputs().size() / count;
    const ArrayRef<Address> results = addresses.take_back(outputs * count);
    SmallVector<int32_t> rows;
    for (uint32_t i = 0; i < count; ++i) {
      llvm::append_range(rows, addresses.slice(i * inputs, inputs));
      llvm::append_range(rows, results.slice(i * outputs, outputs));
    }
    const auto keys = llvm::to_vector_of<int32_t>(
        addresses.slice(inputs * count, batch.getStep().usedKeys().size()));
    return LaunchOp::create(builder, batch.getLoc(), batch.getStep(), count, rows,
                            keys.empty() ? nullptr : builder.getDenseI32ArrayAttr(keys),
                            batch.getWeightsAttr(), nullptr);
  }

  const Tasks &tasks;
  const Placement &placement;
  func::FuncOp main;
  OpBuilder builder;
  uint32_t onceLaunches = 0;
};

std::string roundedUp(uint64_t bytes) {
  return bytes < 100'000'000 ? std::to_string(llvm::divideCeil(bytes, 1'000)) + "kB"
                             : std::to_string(llvm::divideCeil(bytes, 1'000'000)) + "MB";
}

struct PlanBuffersPass : impl::ExecPlanBuffersBase<PlanBuffersPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(plan(getOperation())))
      signalPassFailure();
  }

  LogicalResult plan(ModuleOp module) {
    FailureOr<Tasks> tasks = Tasks::read(module);
    if (failed(tasks))
      return failure();
    LaunchOrder order;
    for (TaskId task = 0; task < tasks->ops.size(); ++task)
      order.push_back({task});
    const uint64_t capacity = tasks->capacityWithin(memoryLimit);
    const uint64_t least = std::max<uint64_t>(leastArenaUnits(tasks->graph, order), 1);
    if (least > capacity)
      return emitError(module.getLoc())
             << "this circuit cannot run in " << memoryLimit.getValue()
             << " bytes of device memory: the least that would do is --memory-limit "
             << roundedUp(tasks->deviceBytes(least));
    const Placement placement = placeBuffers(tasks->graph, order, capacity);
    if (std::max(placement.arenaUnits, placement.hostUnits) > INT32_MAX)
      return emitError(module.getLoc(),
                       "this circuit needs more memory than a program can address");

    Region planned;
    module->setAttr(kMemoryAttrName, Writer(*tasks, placement, &planned.emplaceBlock()).run());
    tasks->main.getBody().takeBody(planned);
    return success();
  }
};

} // namespace
} // namespace ringsmith
