#include "passes/Gates/Mappings.h"

#include "dialects/Circuit/Ports.h"
#include "dialects/Circuit/ToNetlist.h"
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
}

const std::optional<Choice> &MappingAnalysis::map(const Target &target, bool fold) {
  const MappingRequest request{target.gateScheme(), target.ring, target.batch, fold, state};
  if (!found.contains(request))
    found.emplace(request, chooseMapping(part.value().netlist, request));
  return found.at(request);
}

} // namespace ringsmith::gates
