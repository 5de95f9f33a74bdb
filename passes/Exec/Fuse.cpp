#include "dialects/Exec/ExecOps.h"
#include "passes/Exec/Dependence.h"
#include "passes/Exec/Passes.h"
#include "passes/Exec/Regions.h"
#include "passes/FHE/Program.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Pass/Pass.h"

#include <map>

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_EXECFUSE
#include "passes/Exec/Passes.h.inc"

namespace {

using namespace exec;

/// From the largest regions, whose loads still fit a GPU thread's registers, to no fusion at all.
constexpr std::array<RegionLimits, 4> kLimits = {
    {{64, 512, 112}, {32, 96, 0}, {6, 5, 0}, {2, 1, 0}}};

class Fuser {
public:
  Fuser(func::FuncOp main, const Parameters &parameters)
      : main(main), ring(parameters.ring), wordBits(parameters.wordBits) {}

  /// Makes kernels of the regions that repay their code best, within `budget` operations. Returns
  /// how many it spent, which is only part of the budget if some regions must be left over.
  size_t fuse(const RegionLimits &limits, size_t budget) {
    if (llvm::none_of(main.front(), [](Operation &op) { return isPointwise(&op); }))
      return 0;
    Partition partition = findRegions(main.front(), limits);
    std::map<KernelShape, double> traffic;
    for (const auto &[phase, region] : partition.regions)
      if (!numbers.contains(region.shape))
        traffic[region.shape] += static_cast<double>(region.inputs.size() + region.outputs.size()) *
                                 typeOf(region.outputs.front()).units(ring.nttUnits());
    std::vector<std::pair<double, const KernelShape *>> ranked;
    size_t needed = 0;
    for (const auto &[shape, units] : traffic) {
      ranked.emplace_back(-units / static_cast<double>(shape.operations()), &shape);
      needed += shape.operations();
    }
    std::ranges::stable_sort(ranked, {}, &std::pair<double, const KernelShape *>::first);
    const size_t allowed = needed <= budget ? needed : budget / 3 * 2;
    size_t spent = 0;
    OpBuilder builder(main);
    for (const auto &[rank, shape] : ranked) {
      if (spent + shape->operations() > allowed)
        break;
      spent += shape->operations();
      const uint32_t number = numbers.size();
      numbers[*shape] = number;
      buildKernel(builder, main.getLoc(), "kernel_" + std::to_string(number), *shape, ring,
                  wordBits);
    }
    rewrite(partition);
    return spent;
  }

private:
  /// Replaces each region that has a kernel by a call of it.
  void rewrite(Partition &partition) {
    Block &body = main.front();
    OpBuilder builder(body.getTerminator());
    std::vector<std::pair<Value, Value>> replacements;
    for (const auto &[phase, region] : partition.regions) {
      const auto kernel = numbers.find(region.shape);
      if (kernel == numbers.end())
        continue;
      const Value first = region.outputs.front();
      const uint32_t limbs = typeOf(first).getLimbs();
      auto call =
          BatchOp::create(builder, first.getLoc(), TypeRange(ValueRange(region.outputs)),
                          builder.getAttr<PointwiseAttr>(limbs, kernel->second,
                                                         typeOf(first).limbUnits(ring.nttUnits())),
                          1, region.inputs,
                          region.weights.empty() ? nullptr : builder.getArrayAttr(region.weights));
      inheritRepetition(call, first.getDefiningOp());
      partition.phases[call] = phase;
      for (const auto [before, after] : llvm::zip(region.outputs, call.getOutputs()))
        replacements.emplace_back(before, after);
    }
    // A region of the same phase that is left over computes the value again.
    for (auto &[before, after] : replacements) {
      const Phase written = partition.phases.lookup(after.getDefiningOp());
      before.replaceUsesWithIf(after, [&](OpOperand &use) {
        return !isPointwise(use.getOwner()) || partition.phases.lookup(use.getOwner()) > written;
      });
    }

    std::vector<std::pair<Phase, Operation *>> order;
    for (Operation &op : body.without_terminator())
      if (!isa<SourceOp>(op))
        order.emplace_back(isa<SinkOp>(op) ? Phase{INT_MAX, 0} : partition.phases.lookup(&op), &op);
    std::ranges::stable_sort(order, {}, &std::pair<Phase, Operation *>::first);
    for (const auto &[phase, op] : order)
      op->moveBefore(body.getTerminator());
    fhe::eraseDeadOps(main);
  }

  func::FuncOp main;
  Ring ring;
  unsigned wordBits;
  std::map<KernelShape, uint32_t> numbers;
};

struct FusePass : impl::ExecFuseBase<FusePass> {
  using Base::Base;

  void runOnOperation() override {
    FailureOr<func::FuncOp> main = fhe::findMain(getOperation());
    if (failed(main))
      return signalPassFailure();
    fhe::eraseDeadOps(*main);
    const fhe::ParametersAttr parameters = fhe::getParametersAttr(getOperation());
    Fuser fuser(*main, parameters ? fhe::toParameters(parameters) : Parameters());
    size_t budget = codeLimit;
    for (const RegionLimits &limits : ArrayRef(kLimits).drop_back(fuse ? 1 : kLimits.size()))
      budget -= fuser.fuse(limits, budget);
    fuser.fuse(kLimits.back(), SIZE_MAX);
  }
};

} // namespace
} // namespace ringsmith
