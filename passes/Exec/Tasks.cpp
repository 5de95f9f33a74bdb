#include "passes/Exec/Tasks.h"

#include "passes/Exec/Dependence.h"
#include "passes/FHE/Program.h"
#include "passes/Model/scheduling/Arena.h"
#include "runtime/common/manifest/Manifest.h"
#include "runtime/common/params/Lookup.h"
#include "runtime/common/params/bootstrap/Resources.h"

using namespace mlir;

namespace ringsmith::exec {
namespace {

/// The GPU's transforms share twiddles among this many polynomials.
constexpr uint32_t kTransformGroup = 4;

void addWrites(Tasks &tasks, ValueRange polys, std::vector<BufferId> &list) {
  for (const Value poly : polys) {
    list.push_back(tasks.buffers[poly] = tasks.graph.sizes.size());
    tasks.graph.sizes.push_back(typeOf(poly).units(tasks.parameters.ring.nttUnits()));
  }
}

void addReads(Tasks &tasks, ValueRange polys, uint32_t limbs, std::vector<TaskGraph::Read> &list) {
  for (const Value poly : polys)
    list.push_back({tasks.buffers.lookup(poly),
                    limbs * typeOf(poly).limbUnits(tasks.parameters.ring.nttUnits())});
}

LogicalResult describeBatch(Tasks &tasks, BatchOp batch, TaskGraph::Task &task) {
  const StepAttr step = batch.getStep();
  addReads(tasks, batch.getInputs(), step.getLimbs(), task.reads);
  addWrites(tasks, batch.getOutputs(), task.writes);
  if (step.traits().sharesTwiddles)
    task.widthMultiple = kTransformGroup / std::gcd(kTransformGroup, batch.getCount());
  for (const uint32_t key : step.usedKeys()) {
    if (key >= tasks.parameters.keys.size())
      return batch.emitOpError("names a key that the module lacks");
    task.reads.push_back({tasks.graph.keys[key], tasks.graph.sizes[tasks.graph.keys[key]]});
  }
  task.scratch = batch.getCount() * step.scratchUnits(tasks.parameters);
  return success();
}

} // namespace

FailureOr<Tasks> Tasks::read(ModuleOp module) {
  FailureOr<func::FuncOp> main = fhe::findMain(module);
  if (failed(main))
    return failure();
  const fhe::ParametersAttr parameters = fhe::getParametersAttr(module);
  if (!parameters || main->getNumArguments() != 0)
    return emitError(module.getLoc(), "expected a module as fhe-to-exec leaves it");
  Tasks tasks{*main, fhe::toParameters(parameters), {}, {}, DenseMap<Value, BufferId>()};
  tasks.compactTwiddles = module->hasAttr(kCompactAttrName);
  TaskGraph &graph = tasks.graph;
  for (const KeyShape &key : tasks.parameters.keys) {
    graph.keys.push_back(graph.sizes.size());
    graph.sizes.push_back(tasks.parameters.keyUnits(key));
  }
  const Dependences dependences(main->front());
  DenseMap<Value, uint32_t> passesBefore;
  // With the results of an instance, and when they are computed.
  DenseMap<std::tuple<Attribute, size_t, unsigned, unsigned>, uint32_t> steps;
  for (Operation &op : main->front().without_terminator()) {
    auto sink = dyn_cast<SinkOp>(op);
    auto batch = dyn_cast<BatchOp>(op);
    uint32_t passes = 0;
    for (const Value operand : op.getOperands())
      passes = std::max(passes, passesBefore.lookup(operand));
    if (const uint32_t after = passes + (batch && batch.getStep().traits().addsToTotal ? 1 : 0);
        after != 0)
      for (const Value result : op.getResults())
        passesBefore[result] = after;
    if (auto source = dyn_cast<SourceOp>(op)) {
      addWrites(tasks, op.getResults(),
                source.getRole() == Role::Constant ? graph.keys
                : dependences.isOnce(&op)          ? graph.uniformInputs
                                                   : graph.inputs);
    } else if (sink && sink.getRole() == Role::Output) {
      addReads(tasks, sink.getPolys(), sink.getLimbs(), graph.outputs);
      tasks.outputLimbs = std::max(tasks.outputLimbs, sink.getLimbs());
      ++tasks.outputs;
    } else if (sink) {
      tasks.ops.push_back(&op);
      addReads(tasks, sink.getPolys(), sink.getLimbs(), graph.tasks.emplace_back().reads);
      graph.tasks.back().isOnce = dependences.isOnce(&op);
      graph.tasks.back().passes = passes;
    } else if (batch) {
      tasks.ops.push_back(&op);
      TaskGraph::Task &task = graph.tasks.emplace_back();
      task.isOnce = dependences.isOnce(&op);
      task.passes = passes;
      task.step = steps
                      .try_emplace({batch.getStep(), batch.getOutputs().size() / batch.getCount(),
                                    task.isOnce, passes},
                                   steps.size())
                      .first->second;
      if (failed(describeBatch(tasks, batch, task)))
        return failure();
    } else {
      return op.emitOpError("is not a batch, a source or a sink, as exec-fuse leaves them");
    }
  }
  return tasks;
}

uint64_t Tasks::capacityWithin(uint64_t limitBytes) const {
  if (limitBytes == 0)
    return Arena::kUnlimited;
  return (limitBytes - std::min(limitBytes, deviceBytes(0))) / unitBytes();
}

uint64_t Tasks::deviceBytes(uint64_t arenaUnits) const {
  return arenaUnits * unitBytes() + overheadBytes(parameters, compactTwiddles) +
         lookup::deviceBytes(parameters) + bootstrap::deviceBytes(parameters) +
         sanitizerBytes(parameters, outputLimbs, outputs, 1);
}

} // namespace ringsmith::exec
