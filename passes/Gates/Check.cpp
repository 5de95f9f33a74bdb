#include "dialects/Circuit/CircuitOps.h"
#include "dialects/Circuit/Ports.h"
#include "passes/FHE/Netlists.h"
#include "passes/Gates/Module.h"
#include "passes/Gates/Passes.h"
#include "runtime/common/params/Security.h"
#include "runtime/common/params/Unsafe.h"

#include "mlir/Pass/Pass.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_GATESCHECK
#include "passes/Gates/Passes.h.inc"

namespace {

/// Whether it is a constant, or its negation.
bool isConstantWire(Value wire) {
  if (auto gate = wire.getDefiningOp<fhe::GateOp>(); gate && gate.getKind() == fhe::GateKind::Not)
    wire = gate.getInputs()[0];
  auto trivial = wire.getDefiningOp<fhe::TrivialOp>();
  return trivial && trivial.getBit().getDefiningOp<circuit::ConstantOp>();
}

/// A state comes back as an input, so it may be no noisier than one.
LogicalResult checkFold(const gates::Module &module, const gates::Noise &noise) {
  if (const std::optional<gates::Wire> stray =
          findStrayWire(module.program, module.state,
                        [&](gates::Wire wire) { return isConstantWire(module.values[wire]); }))
    return emitError(module.values[*stray].getLoc(),
                     "this value belongs to no one run of the fold");
  for (const gates::Wire output :
       ArrayRef(module.program.outputs).take_back(size_t{2} * module.state.bits))
    if (noise.log2Bounds[output] > noise.log2Bounds[module.state.first])
      return emitError(module.values[output].getLoc(),
                       "this bit of the state is noisier than an input");
  return success();
}

struct GatesCheckPass : impl::GatesCheckBase<GatesCheckPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(check(getOperation())))
      signalPassFailure();
  }

  LogicalResult check(ModuleOp module) {
    if (module->hasAttr(fhe::kParametersAttrName) && !module->hasAttr(fhe::kGatesAttrName))
      return emitError(module.getLoc(), "this module is for a levelled scheme; run fhe-check");
    if (circuit::getPortKind(module) != circuit::PortKind::Bits ||
        module->hasAttr(fhe::kParametersAttrName))
      return emitError(module.getLoc())
             << "a module with " << fhe::kGatesAttrName << " has ports of bits, and no "
             << fhe::kParametersAttrName;
    const FailureOr<gates::Module> &read = getAnalysis<gates::ModuleAnalysis>();
    if (failed(read) || failed(fhe::checkWires(module, read->main, fhe::isLwe, "one a !fhe.lwe")))
      return failure();

    const unsigned reached = read->parameters.securityBits();
    if (const std::string_view why = whyUnsafe(schemeName(read->parameters.scheme));
        !why.empty() && !insecure)
      return emitError(module.getLoc()) << why << "; --insecure accepts that, for study";
    if (reached < security && !insecure)
      return emitError(module.getLoc())
             << schemeName(read->parameters.scheme) << " on the ring " << read->parameters.ring
             << (reached == 0 ? " is not secure"
                              : " has " + std::to_string(reached) + " bits of security, not " +
                                    std::to_string(security))
             << "; --insecure accepts that, for tests and study";

    const gates::Noise noise = read->model->analyze(read->program, kMostRows);
    if (read->state.bits != 0 && failed(checkFold(*read, noise)))
      return failure();
    if (noise.log2Failure > kLog2FailureLimit)
      return emitError(read->values[noise.weakest].getLoc())
             << llvm::formatv(
                    "this value has too much noise: one of 2^{0} rows would be wrong with a "
                    "probability of 2^{1:F1}, and the limit is 2^{2:F0}",
                    std::countr_zero(kMostRows), noise.log2Failure, kLog2FailureLimit)
                    .str();
    fhe::setChecked(module, reached, security, noise.log2Failure, kMostRows, flood);
    markAllAnalysesPreserved();
    return success();
  }
};

} // namespace
} // namespace ringsmith
