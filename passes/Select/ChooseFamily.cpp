#include "passes/Select/ChooseFamily.h"

#include "dialects/Circuit/Ports.h"
#include "passes/Gates/Mappings.h"
#include "passes/Select/ChooseRing.h"
#include "passes/Select/FileBytes.h"
#include "passes/Select/Predictor.h"

namespace ringsmith {

static bool hasRealInput(mlir::ModuleOp flat) {
  return llvm::any_of(circuit::getInputPorts(flat), [](const Port &port) {
    return port.number && port.number->kind == NumberType::Kind::Real;
  });
}

Family chooseFamily(mlir::ModuleOp flat, mlir::AnalysisManager analyses,
                    const PipelineOptions &options) {
  if (circuit::getPortKind(flat) == circuit::PortKind::Numbers)
    return Family::Levelled;
  auto &mappings = analyses.getAnalysis<gates::MappingAnalysis>();
  const uint32_t depth = gates::andDepth(mappings.part.value().netlist);
  // TFHE may lose in time on any shallow circuit, and still win by its bytes.
  const CandidateSchemes candidates =
      findCandidates(options, options.traffic.isScarce() ? UINT32_MAX : depth);
  if (!candidates.levelled)
    return Family::Gates;
  if (!candidates.gates)
    return Family::Levelled;

  PipelineOptions fitted = options;
  aimAtSetThatFits(analyses, fitted);
  const std::optional<gates::Choice> &gates =
      mappings.map(fitted, options.has(Optimization::FoldedGates));
  if (!gates)
    return Family::Levelled;
  if (depth >= Parameters::kMaxLimbs) // Each level needs a limb.
    return Family::Gates;
  uint32_t batchRows = gates->parameters.mostRows();
  if (options.memoryLimit != 0) {
    const auto bytesOf = [&](uint32_t rows) { return gates::peakBytes(*gates, rows); };
    if (bytesOf(1) > options.memoryLimit &&
        Predictor(options).leastBytes(flat.clone()) < static_cast<double>(bytesOf(1)))
      return Family::Levelled;
    batchRows = gates::batchRowsWithin(options.batch, batchRows, options.memoryLimit, bytesOf);
  }
  const double byteCost = options.traffic.byteCost();
  const double rival =
      Price{gates->microseconds, fileBytes(flat, gates->parameters, options.batch, batchRows)}
          .total(byteCost);
  PipelineOptions usual{static_cast<const Target &>(options)}; // So `--disable` changes no family.
  usual.traffic = options.traffic;
  auto [target, levelled] = chooseRing(flat, usual);
  // Planning the launches takes long, so the estimate decides where it is not close.
  constexpr double kClose = 2;
  const double allowance = rival - byteCost * levelled.bytes;
  if (levelled.microseconds < kClose * allowance &&
      (kClose * levelled.microseconds > allowance ||
       levelled.microseconds < Predictor::kMostLaunchBoundEstimate))
    levelled.microseconds = 1e6 * Predictor(target).seconds(flat.clone(), Family::Levelled);
  return levelled.microseconds <= allowance ? Family::Levelled : Family::Gates;
}

void aimAtCheapestRing(mlir::ModuleOp flat, PipelineOptions &options) {
  // The estimate for reals already charges for the bytes on their way to the device.
  if (options.ring != 0 || (hasRealInput(flat) && !options.traffic.isScarce()))
    return;
  const Target chosen = chooseRing(flat, options).target;
  if (chosen.ring != 0 &&
      (options.memoryLimit == 0 ||
       Predictor(chosen).leastBytes(flat.clone()) <= static_cast<double>(options.memoryLimit)))
    static_cast<Target &>(options) = chosen;
}

void aimAtSetThatFits(mlir::AnalysisManager analyses, PipelineOptions &options) {
  if (options.memoryLimit == 0 || options.ring != 0)
    return;
  auto &mappings = analyses.getAnalysis<gates::MappingAnalysis>();
  Target target = options;
  auto least = UINT64_MAX;
  for (const uint32_t ring : gates::defaultRings(options.gateScheme())) {
    target.ring = ring;
    const std::optional<gates::Choice> &choice =
        mappings.map(target, options.has(Optimization::FoldedGates));
    if (const uint64_t bytes = choice ? gates::peakBytes(*choice, 1) : UINT64_MAX; bytes < least) {
      least = bytes;
      options.ring = ring;
    }
    if (least <= options.memoryLimit)
      return;
  }
}

bool needsCyclotomicRing(mlir::ModuleOp flat, const PipelineOptions &options) {
  if (options.memoryLimit == 0 || options.ring != 0 || options.isCyclotomic)
    return false;
  Target cyclotomic = options;
  cyclotomic.isCyclotomic = true;
  const double least = Predictor(options).leastBytes(flat.clone());
  return least > static_cast<double>(options.memoryLimit) &&
         Predictor(cyclotomic).leastBytes(flat.clone()) < least;
}

} // namespace ringsmith
