#include "dialects/Circuit/Ports.h"
#include "dialects/Exec/ExecOps.h"
#include "passes/FHE/Adopt.h"
#include "passes/FHE/Program.h"
#include "passes/Gates/Module.h"
#include "passes/Gates/Passes.h"
#include "passes/Model/gates/Choice.h"
#include "passes/Model/gates/Once.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_GATESTOEXEC
#include "passes/Gates/Passes.h.inc"

namespace {

using namespace gates;

/// Larger batches would be no faster, so without a limit this is aimed at.
constexpr uint64_t kDefaultBytes = 8'000'000'000;

struct Plan {
  Plan(const Module &module, uint32_t rows) : rows(rows) {
    std::array<std::vector<Launch>, 3> runs;
    if (module.state.bits != 0)
      runs = scheduleRuns(module.program, module.state, *module.model, rows);
    else
      runs[0] = scheduleLaunches(module.program, *module.model, rows);
    launches = std::move(runs[0]);
    once = hoistUniformGates(
        module.program, circuit::findUniformInputs(cast<ModuleOp>(module.main->getParentOp()), 1),
        launches);
    for (size_t run = 1; module.state.bits != 0 && run < runs.size(); ++run) {
      laterRuns.push_back(static_cast<int32_t>(launches.size()));
      llvm::append_range(launches, runs[run]);
    }
    places = placeWires(module.program, launches);
    GateParameters parameters = module.parameters;
    parameters.rows = rows;
    bytes = parameters.peakBytes(places.count, widestLaunch(launches));
  }

  uint32_t rows;
  std::vector<Launch> launches;
  SmallVector<int32_t> laterRuns; ///< The first launch of each, if it folds its rows.
  Once once;
  Places places;
  uint64_t bytes = 0;
};

/// With the largest batch that fits, or else with one row.
Plan planWithin(const Module &module, uint64_t bytes) {
  std::optional<Plan> last;
  batchRowsWithin(module.batchRows, module.parameters.mostRows(), bytes,
                  [&](uint32_t rows) { return last.emplace(module, rows).bytes; });
  return std::move(last).value();
}

/// The entries of `rs_gates`.
SmallVector<int32_t> tableOf(const GateProgram &program, const Launch &launch,
                             const Places &places) {
  SmallVector<int32_t> table(launch.size());
  const auto push = [&](auto... entries) { table.append({static_cast<int32_t>(entries)...}); };
  for (const auto [row, position] : llvm::enumerate(launch)) {
    table[row] = static_cast<int32_t>(table.size());
    const Gate &gate = program.gates[position];
    if (gate.kind != Gate::Kind::Bootstrap) {
      for (const Wire operand : gate.operands)
        push(places.ofWire[operand]);
      push(places.ofWire[gate.firstResult]);
      continue;
    }
    push(gate.operands.size(), gate.results(), gate.offset);
    for (const auto [operand, weight] : llvm::zip_equal(gate.operands, gate.weights))
      push(places.ofWire[operand], weight);
    for (const auto [result, bits] : llvm::enumerate(gate.tables))
      push(places.ofWire[gate.firstResult + result], bits);
  }
  return table;
}

void write(const Module &module, const Plan &plan, Block *target) {
  const GateProgram &program = module.program;
  const Noise noise = module.model->analyze(program, module.batchRows);
  OpBuilder builder(module.main->getContext());
  builder.setInsertionPointToStart(target);
  const auto place = [&](exec::Role role, Wire wire) {
    SmallVector<int32_t> offsets;
    if (plan.places.ofWire[wire] != Places::kNone)
      offsets.push_back(static_cast<int32_t>(plan.places.ofWire[wire]));
    exec::PlaceOp::create(builder, module.values[wire].getLoc(), role, offsets, offsets.size(),
                          APFloat(noise.log2Bounds[wire]), nullptr, nullptr);
  };
  for (Wire source = 0; source < program.sources; ++source)
    place(source < module.secretInputs ? exec::Role::Input : exec::Role::Plaintext, source);
  for (const Launch &launch : plan.launches) {
    const Gate &first = program.gates[launch.front()];
    exec::LaunchOp::create(
        builder, module.values[first.firstResult].getLoc(),
        builder.getAttr<exec::GatesAttr>(static_cast<exec::GateKind>(first.kind)), launch.size(),
        tableOf(program, launch, plan.places), nullptr, nullptr, nullptr);
  }
  for (const Wire output : program.outputs)
    place(exec::Role::Output, output);
  func::ReturnOp::create(builder, module.main->getLoc());
}

struct GatesToExecPass : impl::GatesToExecBase<GatesToExecPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(lower(getOperation())))
      signalPassFailure();
  }

  LogicalResult lower(ModuleOp op) {
    if (!fhe::getCheckedAttr(op))
      return emitError(op.getLoc(), "the gates must pass gates-check first");
    FailureOr<Module> &module = getAnalysis<ModuleAnalysis>();
    if (failed(module))
      return failure();
    const uint32_t storedRows =
        std::min(fhe::getStoredBatchRows(op), module->parameters.mostRows());
    const Plan plan = storedRows != 0
                          ? Plan(*module, storedRows)
                          : planWithin(*module, memoryLimit == 0 ? kDefaultBytes : memoryLimit);
    if (memoryLimit != 0 && plan.bytes > memoryLimit)
      return emitError(op.getLoc())
             << "this circuit cannot run in " << memoryLimit.getValue()
             << " bytes of device memory: the least that would do is --memory-limit "
             << llvm::divideCeil(plan.bytes, 1'000'000) << "MB";

    Region planned;
    write(*module, plan, &planned.emplaceBlock());
    module->main.getBody().takeBody(planned);
    fhe::setOutputs(module->main, {});
    Builder builder(op);
    const SmallVector<int32_t> kept = llvm::map_to_vector(
        plan.once.kept, [&](Wire wire) { return static_cast<int32_t>(plan.places.ofWire[wire]); });
    op->setAttr(exec::kMemoryAttrName,
                builder.getAttr<exec::MemoryAttr>(
                    plan.places.count, 0U, plan.rows, kept.empty() ? 0 : plan.once.launches,
                    kept.empty() ? nullptr : builder.getDenseI32ArrayAttr(kept),
                    plan.laterRuns.empty() ? nullptr : builder.getDenseI32ArrayAttr(plan.laterRuns),
                    nullptr));
    return success();
  }
};

} // namespace
} // namespace ringsmith
