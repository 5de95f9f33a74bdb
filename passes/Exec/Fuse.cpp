#include "dialects/Exec/ExecOps.h"
#include "passes/Exec/Passes.h"
#include "passes/Exec/Regions.h"
#include "passes/FHE/Program.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Pass/Pass.h"

#include <map>
#include <set>

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_EXECFUSE
#include "passes/Exec/Passes.h.inc"

namespace {

using namespace exec;

/// From the largest regions, whose loads still fit a GPU thread's registers, to no fusion at all.
constexpr std::array<RegionLimits, 7> kLimits = {
    {{64, 512, 112}, {48, 256, 64}, {24, 64, 24}, {12, 24, 12}, {8, 8, 8}, {4, 3, 0}, {2, 1, 0}}};

size_t codeSize(const Partition &partition) {
  std::set<KernelShape> shapes;
  size_t operations = 0;
  for (const auto &[phase, region] : partition.regions)
    if (shapes.insert(region.shape).second)
      operations += region.shape.operations();
  return operations;
}

struct FusePass : impl::ExecFuseBase<FusePass> {
  using Base::Base;

  void runOnOperation() override {
    FailureOr<func::FuncOp> main = fhe::findMain(getOperation());
    if (failed(main))
      return signalPassFailure();
    fhe::eraseDeadOps(*main);
    Partition partition;
    for (const RegionLimits &limits : ArrayRef(kLimits).take_back(fuse ? kLimits.size() : 1)) {
      partition = findRegions(main->front(), limits);
      if (codeSize(partition) <= codeLimit)
        break;
    }
    rewrite(*main, partition);
  }

  static void rewrite(func::FuncOp main, Partition &partition) {
    Block &body = main.front();
    OpBuilder kernels(main);
    OpBuilder builder(body.getTerminator());
    std::map<KernelShape, uint32_t> numbers;
    std::vector<std::pair<Value, Value>> replacements;
    for (const auto &[phase, region] : partition.regions) {
      const Value first = region.outputs.front();
      const auto [kernel, isNew] = numbers.try_emplace(region.shape, numbers.size());
      if (isNew)
        buildKernel(kernels, first.getLoc(), "kernel_" + std::to_string(kernel->second),
                    region.shape);
      const uint32_t limbs = typeOf(first).getLimbs();
      auto call = BatchOp::create(
          builder, first.getLoc(), TypeRange(ValueRange(region.outputs)),
          builder.getAttr<StepAttr>(Kind::Pointwise, limbs, limbs, kernel->second, 0U), 1,
          region.inputs);
      partition.batches.emplace_back(phase, call);
      for (const auto [before, after] : llvm::zip(region.outputs, call.getOutputs()))
        replacements.emplace_back(before, after);
    }
    for (auto &[before, after] : replacements)
      before.replaceUsesWithIf(after, [](OpOperand &use) { return !isPointwise(use.getOwner()); });
    fhe::eraseDeadOps(main);

    std::ranges::stable_sort(partition.batches, {}, &std::pair<Phase, Operation *>::first);
    for (const auto &[phase, batch] : partition.batches)
      batch->moveBefore(body.getTerminator());
    for (SinkOp sink : llvm::to_vector(body.getOps<SinkOp>()))
      sink->moveBefore(body.getTerminator());
  }
};

} // namespace
} // namespace ringsmith
