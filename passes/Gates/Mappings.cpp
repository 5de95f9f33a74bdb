#include "passes/Gates/Mappings.h"

#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToNetlist.h"
#include "passes/FHE/Adopt.h"
#include "passes/FHE/Netlists.h"

using namespace mlir;

namespace ringsmith::gates {

MappingAnalysis::MappingAnalysis(Operation *module, AnalysisManager &analyses) {
  const FailureOr<Netlist> &netlist = analyses.getAnalysis<circuit::NetlistAnalysis>();
  if (failed(netlist))
    return;
  std::vector<bool> isPublic = fhe::publicWires(cast<ModuleOp>(module));
  isPublic.resize(netlist->inputs);
  part = findSecretPart(*netlist, isPublic);
  state = State::of(circuit::getStateBits(cast<ModuleOp>(module)), part->secretInputs);
  isUniform = circuit::findUniformInputs(cast<ModuleOp>(module), 1);
  handsOver = fhe::readReuse(cast<ModuleOp>(module)).spareDepth != 0;
}

const std::optional<Choice> &MappingAnalysis::map(const Target &target, bool fold) {
  const Folding folding{fold, isUniform};
  const MappingRequest request{
      target.gateScheme(), target.ring, target.batch, folding, state, handsOver};
  if (!found.contains(request))
    found.emplace(request, chooseMapping(part.value().netlist, request));
  return found.at(request);
}

} // namespace ringsmith::gates
