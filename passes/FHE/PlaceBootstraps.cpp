#include "passes/FHE/NumberProgram.h"
#include "passes/FHE/Passes.h"
#include "passes/FHE/TargetedPass.h"
#include "passes/Model/levelled/BootstrapPlacement.h"

namespace ringsmith {

using namespace mlir;

#define GEN_PASS_DEF_FHEPLACEBOOTSTRAPS
#include "passes/FHE/Passes.h.inc"

namespace {

struct PlaceBootstrapsPass : TargetedPass<impl::FHEPlaceBootstrapsBase<PlaceBootstrapsPass>> {
  using TargetedPass::TargetedPass;

  void runOnOperation() override {
    const ModuleOp module = getOperation();
    if (circuit::getPortKind(module) != circuit::PortKind::Numbers)
      return markAllAnalysesPreserved();
    const FailureOr<fhe::Program> program = fhe::Program::read(module, fhe::Decided::Forms);
    if (failed(program))
      return signalPassFailure();
    const FailureOr<NumberGraph> numbers = fhe::readNumbers(module, *program);
    if (failed(numbers))
      return signalPassFailure();
    if (!mayGainByBootstraps(*numbers, target()))
      return markAllAnalysesPreserved();
    OpBuilder builder(&getContext());
    for (const NodeId node : searchBootstraps(*numbers, {target(), tuneKeys, flood}).nodes) {
      Value value = program->values[node];
      builder.setInsertionPointAfterValue(value);
      const Value fresh =
          fhe::CkksBootstrapOp::create(builder, value.getLoc(), value.getType(), value);
      value.replaceUsesWithIf(fresh, [&](OpOperand &use) {
        return !isa<fhe::CkksBootstrapOp, fhe::ExtractOp, func::ReturnOp>(use.getOwner());
      });
    }
  }
};

} // namespace
} // namespace ringsmith
