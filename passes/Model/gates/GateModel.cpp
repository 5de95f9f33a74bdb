#include "passes/Model/gates/GateModel.h"

#include "passes/Model/gates/gentry_halevi/GentryHaleviModel.h"
#include "passes/Model/gates/tfhe/TfheModel.h"

namespace ringsmith::gates {

GateResults GateModel::planResults(const GateProgram &program, bool /*floods*/,
                                   bool /*handsOver*/) const {
  const Noise noise = analyze(program, 1);
  GateResults results;
  for (const Wire output : program.outputs)
    results.log2Bounds.push_back(noise.log2Bounds[output]);
  return results;
}

std::unique_ptr<GateModel> makeGateModel(const GateParameters &parameters, Wire firstRelated) {
  if (parameters.scheme == GateSchemeKind::GentryHalevi)
    return makeGentryHaleviModel(gentry_halevi::findSet(parameters.ring));
  return makeTfheModel(*findTfheParameters(parameters.ring), firstRelated);
}

std::vector<uint32_t> defaultRings(GateSchemeKind scheme) {
  if (scheme == GateSchemeKind::GentryHalevi)
    return {gentry_halevi::allSets().back().dimension};
  return defaultTfheRings();
}

} // namespace ringsmith::gates
