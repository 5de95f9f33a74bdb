#include "passes/FHE/PredictNumbers.h"

#include "passes/FHE/NumberProgram.h"
#include "runtime/support/Error.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace ringsmith::fhe {

double predictNumbers(OwningOpRef<ModuleOp> module, const FHESelectParametersOptions &options) {
  MLIRContext *context = module->getContext();
  const ScopedDiagnosticHandler silence(context, [](Diagnostic &) { return success(); });
  PassManager schedule(context);
  schedule.enableVerifier(false);
  schedule.addPass(createCircuitToFHE());
  schedule.addPass(createFHERelinearize());
  schedule.addPass(createFHEPlaceSwitches());
  if (failed(schedule.run(*module)))
    return INFINITY;
  const FailureOr<Program> program = Program::read(*module, Decided::Forms);
  if (failed(program))
    return INFINITY;
  const FailureOr<NumberGraph> numbers = readNumbers(*module, *program);
  try {
    if (failed(numbers) || (options.ring != 0 && !Ring(options.ring).isPowerOfTwo()))
      return INFINITY;
  } catch (const Error &) {
    return INFINITY;
  }
  if (!computesOnNumbers(findScheme(options.scheme).value_or(SchemeKind::Bgv)))
    return INFINITY;
  const std::optional<NumberSelection> selection = searchParameters(*numbers, options);
  return selection ? selection->cost : INFINITY;
}

} // namespace ringsmith::fhe
