#include "passes/Codegen/DescribeResults.h"

#include "dialects/Circuit/Published.h"
#include "passes/FHE/Adopt.h"
#include "passes/FHE/OutputPlanner.h"
#include "passes/Gates/Module.h"
#include "runtime/common/manifest/PlainModulus.h"
#include "runtime/common/params/Unsafe.h"

using namespace mlir;

namespace ringsmith {
namespace {

using Lacks = std::vector<std::string>;

/// Decryption needs a range that is narrower than the plaintext modulus.
void publishRanges(ModuleOp module, Manifest &manifest, Lacks &lacks) {
  manifest.outputPorts = circuit::getPublishedPorts(module);
  if (isApproximate(manifest.parameters.scheme))
    return;
  for (auto [port, proven] : llvm::zip(manifest.outputPorts, circuit::getOutputPorts(module))) {
    if (!port.number || port.number->kind != NumberType::Kind::Integer)
      continue;
    const Interval range = circuit::narrowPublished(port.number->range, proven.number.value().range,
                                                    plainModulusOf(manifest.parameters));
    if (std::exchange(port.number->range, range) != range)
      lacks.push_back("a range of '" + port.name + "' that hides the circuit's constants");
  }
}

FailureOr<Lacks> describeRingResults(ModuleOp module, AnalysisManager analyses,
                                     fhe::CheckedAttr checked, Manifest &manifest) {
  const FailureOr<fhe::Program> &program = analyses.getAnalysis<fhe::ScheduleAnalysis>();
  if (failed(program))
    return failure();
  const FailureOr<fhe::OutputPlanner> planner = fhe::OutputPlanner::read(module, *program);
  if (failed(planner))
    return failure();
  const OutputPlan plan = planner->model(planner->tail(checked.getFailureRows()))
                              ->plan(planner->moduli(), checked.getFloods());
  manifest.sanitization = plan.steps;
  manifest.statistics.circuitPrivacyBits = plan.privacyBits();
  Lacks lacks = fhe::describeLacks(plan, checked.getFloods());
  if (checked.getFailureRows() != planner->mostRows())
    lacks.push_back("the bound on failure beyond " + std::to_string(checked.getFailureRows()) +
                    " rows");
  return lacks;
}

FailureOr<Lacks> describeGateResults(ModuleOp module, AnalysisManager analyses,
                                     fhe::CheckedAttr checked, Manifest &manifest) {
  const FailureOr<gates::Module> &read = analyses.getAnalysis<gates::ModuleAnalysis>();
  if (failed(read))
    return failure();
  const gates::GateResults results =
      read->model->planResults(read->program, checked.getFloods(), fhe::getKeptLimbs(module) != 0);
  manifest.sanitization.addsZero = results.addsZero;
  manifest.sanitization.torusFlood = results.flood;
  for (const double log2Bound : results.log2Bounds)
    manifest.sanitization.outputs.push_back({.limbs = 1, .log2Noise = log2Bound});
  const uint64_t rows =
      std::min<uint64_t>(std::max<uint64_t>(read->batchRows, fhe::getStoredBatchRows(module)),
                         read->parameters.mostRows());
  OutputPlan proven;
  proven.distance = results.rowDistance * static_cast<double>(rows);
  manifest.statistics.circuitPrivacyBits = proven.privacyBits();
  return Lacks();
}

} // namespace

FailureOr<Lacks> describeResults(ModuleOp module, AnalysisManager analyses, Manifest &manifest) {
  const fhe::CheckedAttr checked = fhe::getCheckedAttr(module);
  Statistics &statistics = manifest.statistics;
  statistics.securityBits = checked.getSecurityBits();
  statistics.promisedBits = checked.getPromisedBits();
  statistics.log2Failure = checked.getLog2Failure().getValueAsDouble();
  statistics.failureRows = checked.getFailureRows();
  FailureOr<Lacks> lacks = (manifest.gates ? describeGateResults : describeRingResults)(
      module, analyses, checked, manifest);
  if (failed(lacks))
    return failure();
  publishRanges(module, manifest, *lacks);
  if (whyUnsafe(manifest.schemeName()).empty())
    return lacks;
  statistics.circuitPrivacyBits = -1;
  return Lacks();
}

} // namespace ringsmith
