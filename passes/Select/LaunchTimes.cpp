#include "passes/Select/LaunchTimes.h"

#include "dialects/Circuit/Ports.h"
#include "dialects/Exec/ExecOps.h"
#include "dialects/FHE/ModuleAttrs.h"
#include "passes/Model/gates/Fold.h"
#include "passes/Model/levelled/Dataflow.h"
#include "passes/Model/levelled/LookupCost.h"
#include "passes/Model/levelled/RingModel.h"
#include "runtime/common/manifest/Sanitization.h"
#include "runtime/common/params/TorusPacking.h"
#include "runtime/common/params/Unsafe.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace ringsmith {
namespace {

constexpr double kMicrosecond = 1e-6;

Block &mainBody(ModuleOp module) {
  return module.lookupSymbol<func::FuncOp>(circuit::kMainName).front();
}

LaunchTimes priceGates(ModuleOp module, fhe::GatesAttr parameters) {
  const auto model = gates::makeGateModel(fhe::toParameters(parameters));
  const exec::MemoryAttr memory = exec::getMemoryAttr(module);
  const auto batches =
      static_cast<double>(llvm::divideCeil(parameters.getBatch(), memory.getRows()));
  const ArrayRef<int32_t> runs =
      memory.getRuns() ? memory.getRuns().asArrayRef() : ArrayRef<int32_t>();
  LaunchTimes times;
  int32_t index = 0;
  for (exec::LaunchOp launch : mainBody(module).getOps<exec::LaunchOp>()) {
    const auto step = cast<exec::GatesAttr>(launch.getStep());
    const auto own = static_cast<gates::Run>(llvm::upper_bound(runs, index) - runs.begin());
    const auto timeOf = [&](gates::Run run, uint32_t rows) {
      return run != own ? 0
                        : model->launchMicroseconds(static_cast<gates::Gate::Kind>(step.getKind()),
                                                    uint64_t{rows} * launch.getCount());
    };
    const bool isOnce = std::cmp_less(index++, memory.getOnce());
    times.byStep[step.label().str()] +=
        kMicrosecond * (isOnce || runs.empty()
                            ? (isOnce ? 1 : batches) * timeOf(own, memory.getRows())
                            : gates::predictFold(parameters.getBatch(), memory.getRows(), timeOf));
  }
  if (fhe::toParameters(parameters).resultLayout() == WireLayout::Packed) {
    const uint64_t outputs = countPortWires(circuit::getOutputPorts(module));
    const uint64_t bits = runs.empty() ? outputs * memory.getRows() : outputs;
    const double repeats = kMicrosecond * (runs.empty() ? batches : 1);
    if (const double wait = repeats * tfhe::packing::zerosMicroseconds(bits) - times.total();
        wait > 0)
      times.byStep["sanitize"] = wait;
    times.byStep["pack"] = repeats * tfhe::packing::microseconds(bits);
  }
  return times;
}

class RingPricing {
public:
  explicit RingPricing(const Parameters &parameters)
      : parameters(parameters), model(ringModel(parameters)), costs(model.costs()),
        size(relativeSize(parameters.ring)) {}

  /// For `repeats` batches of `rows` rows each.
  void addLaunch(exec::LaunchOp launch, double repeats, uint64_t rows) {
    const exec::StepAttr step = launch.getStep();
    const exec::Work first = step.work(launch.row(0));
    if (first.luts != 0) {
      const LookupTime time = lookupTime(parameters, step.getKept(), rows);
      const double values = repeats * launch.getCount();
      add("extract", values * time.extraction);
      add("bootstrap", values * first.luts * time.bootstraps);
      return add("repack", values * first.luts * time.repacking);
    }
    double cost = 0;
    for (uint32_t instance = 0; instance < launch.getCount(); ++instance) {
      const exec::Work work = step.work(launch.row(instance));
      cost += work.transforms * costs.transform + work.moves * costs.move +
              work.transfers * costs.transfer;
    }
    if (first.keySwitches != 0)
      cost += static_cast<double>(launch.getCount()) * first.keySwitches *
              model.keySwitchCost(first.keyBasis, parameters.keys[step.usedKeys()[0]].digitLimbs);
    const double kernels = first.keySwitches != 0 ? kKeySwitchKernels : first.kernels;
    add(step.label(), repeats * (size * cost + kernels * costs.launch));
  }

  void addSanitizing(ArrayRef<exec::PlaceOp> outputs, double repeats) {
    double limbs = 0;
    for (exec::PlaceOp output : outputs)
      limbs += output.getLimbs();
    const auto groups = static_cast<double>(llvm::divideCeil(outputs.size(), kMostSanitizedAtOnce));
    add("sanitize",
        repeats * (size * limbs * costs.sanitizing() + groups * kSanitizingKernels * costs.launch));
  }

  LaunchTimes times;

private:
  static constexpr double kKeySwitchKernels = 5;
  static constexpr double kSanitizingKernels = 12;

  void add(StringRef name, double microseconds) {
    times.byStep[name.str()] += kMicrosecond * microseconds;
  }

  const Parameters &parameters;
  const RingModel &model;
  Costs costs;
  double size; ///< The size of a limb, beside that for which `Costs` are given.
};

LaunchTimes priceRing(ModuleOp module, fhe::ParametersAttr attribute) {
  const Parameters parameters = fhe::toParameters(attribute);
  const uint64_t capacity = parameters.slots() / fhe::getLanes(module);
  const auto launches = mainBody(module).getOps<exec::LaunchOp>();
  const exec::MemoryAttr memory = exec::getMemoryAttr(module);
  ArrayRef<int32_t> passesLeft =
      memory.getPasses() ? memory.getPasses().asArrayRef() : ArrayRef<int32_t>();
  const bool givesOneRow = !passesLeft.empty() && !module->hasAttr(circuit::kRowResultsAttrName);
  const uint64_t allBatches = llvm::divideCeil(attribute.getBatch(), capacity);
  const uint64_t rows = std::min(capacity, attribute.getBatch());
  RingPricing pricing(parameters);
  int32_t totals = 0;
  for (auto [index, launch] : llvm::enumerate(launches)) {
    const double before = pricing.times.total();
    pricing.addLaunch(
        launch,
        index < memory.getOnce() ? 1 : countRuns(allBatches, passesLeft.size(), givesOneRow),
        givesOneRow && passesLeft.empty() ? 1 : rows);
    pricing.times.byPlace[launch.getLoc()] += pricing.times.total() - before;
    totals += launch.getStep().traits().addsToTotal ? static_cast<int32_t>(launch.getCount()) : 0;
    if (!passesLeft.empty() && totals == passesLeft.front())
      passesLeft = passesLeft.drop_front();
  }
  const double batches = countRuns(allBatches, 0, givesOneRow);
  if (whyUnsafe(schemeName(parameters.scheme)).empty())
    pricing.addSanitizing(llvm::filter_to_vector(mainBody(module).getOps<exec::PlaceOp>(),
                                                 [](exec::PlaceOp place) {
                                                   return place.getRole() == exec::Role::Output;
                                                 }),
                          batches);
  return std::move(pricing.times);
}

} // namespace

double LaunchTimes::total() const {
  double sum = 0;
  for (const auto &[step, seconds] : byStep)
    sum += seconds;
  return sum;
}

LaunchTimes priceLaunches(ModuleOp planned) {
  if (const fhe::GatesAttr gates = fhe::getGatesAttr(planned))
    return priceGates(planned, gates);
  return priceRing(planned, fhe::getParametersAttr(planned));
}

} // namespace ringsmith
