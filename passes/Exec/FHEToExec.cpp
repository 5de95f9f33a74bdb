#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToFormula.h"
#include "passes/Exec/Lowering.h"
#include "passes/Exec/Passes.h"
#include "passes/FHE/ScheduleNoise.h"

#include "mlir/Pass/Pass.h"

#include <cmath>

using namespace mlir;

namespace ringsmith {

#define GEN_PASS_DEF_FHETOEXEC
#include "passes/Exec/Passes.h.inc"

namespace {

class BitLowering final : public exec::Lowering {
public:
  BitLowering(const fhe::Program &program, fhe::ParametersAttr attribute, uint64_t rows,
              bool mergeSwitches)
      : Lowering(program, Ring(attribute.getRing()), mergeSwitches),
        parameters(fhe::toParameters(attribute)),
        noise(fhe::analyzeNoise(program, parameters,
                                fhe::requiredScale(program, parameters, rows))) {}

private:
  [[nodiscard]] double log2Noise(NodeId node) const override {
    return std::log2(noise.bound(node));
  }
  [[nodiscard]] uint32_t polyCount(NodeId node) const override {
    return parameters.polys(program.type(node).getDegree());
  }

  Parameters parameters;
  NoiseAnalysis noise;
};

void markUniformSources(ModuleOp module, Block &body) {
  // The sources of the inputs come first, in the order of the ports.
  for (auto [source, isUniform] :
       llvm::zip(body.getOps<exec::SourceOp>(),
                 circuit::findUniformInputs(module, fhe::getLanes(module))))
    source.setUniform(isUniform);
}

struct FHEToExecPass : impl::FHEToExecBase<FHEToExecPass> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    const FailureOr<fhe::Program> &program = getAnalysis<fhe::ScheduleAnalysis>();
    if (failed(program))
      return signalPassFailure();
    const fhe::ParametersAttr parameters = fhe::getParametersAttr(module);
    const fhe::CheckedAttr checked = fhe::getCheckedAttr(module);
    if (!checked || !parameters) {
      emitError(module.getLoc(), "the schedule must pass fhe-check first");
      return signalPassFailure();
    }
    func::FuncOp main = program->main;
    Region lowered;
    Block *target = &lowered.emplaceBlock();
    if (program->ports == circuit::PortKind::Bits)
      BitLowering(*program, parameters, checked.getFailureRows(), mergeSwitches)
          .run(target, main.getLoc());
    else if (failed(exec::lowerNumbers(module, *program, mergeSwitches, target)))
      return signalPassFailure();
    markUniformSources(module, *target);
    main.getBody().takeBody(lowered);
    fhe::setOutputs(main, {});
    fhe::eraseDeadOps(main);
    for (Operation &other : llvm::make_early_inc_range(*module.getBody()))
      if (&other != main)
        other.erase();
  }
};

} // namespace
} // namespace ringsmith
