#include "passes/FHE/PredictNumbers.h"

#include "dialects/Circuit/Ports.h"
#include "passes/FHE/Formulas.h"
#include "passes/FHE/Model/LaneProgram.h"
#include "passes/FHE/NumberProgram.h"
#include "runtime/common/support/Error.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

#include <bit>

using namespace mlir;

namespace ringsmith::fhe {
namespace {

/// A map between two ciphertexts has up to this many diagonals, each a plaintext.
constexpr size_t kMaxLanes = 1024;
/// Even the smallest ring has more slots than this, so some would be idle.
constexpr uint64_t kMaxPackedRows = 1024;

double predict(ModuleOp source, size_t lanes, const CircuitChooseLayoutOptions &options) {
  OwningOpRef<ModuleOp> module = source.clone();
  setLanes(*module, lanes);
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
  const std::optional<NumberSelection> selection =
      searchParameters(*numbers, {.batch = options.batch,
                                  .security = options.security,
                                  .ring = options.ring,
                                  .insecure = options.insecure,
                                  .scheme = options.scheme,
                                  .word = options.word});
  return selection ? selection->cost : INFINITY;
}

} // namespace

FailureOr<std::set<size_t>> findLayouts(ModuleOp module, uint64_t batch) {
  if (circuit::getMaxRows(module) != 0 || module->hasAttr(kLanesAttrName) || batch == 0 ||
      batch > kMaxPackedRows)
    return std::set<size_t>{getLanes(module)};
  const FailureOr<circuit::LocatedFormula> source = mainFormula(module);
  if (failed(source))
    return failure();
  const std::vector<Port> inputs = circuit::getInputPorts(module);
  size_t widestPort = 1;
  for (const Port &port : inputs)
    widestPort = std::max(widestPort, port.isPublic ? 1 : port.wires());
  if (widestPort == 1)
    return std::set<size_t>{1};
  const size_t widest = widestLayer(source->formula, inputs, circuit::getOutputPorts(module));
  return std::set<size_t>{1, std::bit_ceil(std::min(widestPort, kMaxLanes)),
                          std::bit_ceil(std::min(widest, kMaxLanes))};
}

void setLanes(ModuleOp module, size_t lanes) {
  module->setAttr(kLanesAttrName, Builder(module).getI64IntegerAttr(static_cast<int64_t>(lanes)));
}

Prediction predictFastest(ModuleOp module, const std::set<size_t> &layouts,
                          const CircuitChooseLayoutOptions &options) {
  Prediction best{INFINITY, *layouts.begin()};
  for (const size_t lanes : layouts)
    best = std::min(best, {predict(module, lanes, options), lanes});
  return best;
}

} // namespace ringsmith::fhe
