#include "passes/Select/ChooseFamily.h"

#include "dialects/Circuit/Ports.h"
#include "passes/Gates/Mappings.h"
#include "passes/Select/Predictor.h"

namespace ringsmith {

Family chooseFamily(mlir::ModuleOp flat, mlir::AnalysisManager analyses,
                    const PipelineOptions &options) {
  if (circuit::getPortKind(flat) == circuit::PortKind::Numbers)
    return Family::Levelled;
  auto &mappings = analyses.getAnalysis<gates::MappingAnalysis>();
  const uint32_t depth = gates::andDepth(mappings.part.value().netlist);
  const CandidateSchemes candidates = findCandidates(options, depth);
  if (!candidates.levelled)
    return Family::Gates;
  if (!candidates.gates)
    return Family::Levelled;

  const std::optional<gates::Choice> &gates =
      mappings.map(options, options.has(Optimization::FoldedGates));
  if (!gates)
    return Family::Levelled;
  if (depth >= Parameters::kMaxLimbs) // Each level needs a limb.
    return Family::Gates;
  const Predictor predictor(options);
  double levelled = predictor.estimate(flat.clone());
  // Planning the launches takes long, so the estimate decides where it is not close.
  constexpr double kClose = 2;
  if (levelled < kClose * gates->microseconds &&
      (kClose * levelled > gates->microseconds || levelled < Predictor::kMostLaunchBoundEstimate))
    levelled = 1e6 * predictor.seconds(flat.clone(), Family::Levelled);
  return levelled <= gates->microseconds ? Family::Levelled : Family::Gates;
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
