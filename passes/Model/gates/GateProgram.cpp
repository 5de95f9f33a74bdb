#include "passes/Model/gates/GateProgram.h"

namespace ringsmith::gates {

std::vector<Wire> GateProgram::deepestPath() const {
  std::vector<uint32_t> depths(sources);
  std::vector<const Gate *> gateOf(sources);
  const auto deepest = [&](const std::vector<Wire> &among) {
    return std::ranges::max(among, {}, [&](Wire wire) { return depths[wire]; });
  };
  for (const Gate &gate : gates) {
    const uint32_t depth = depths[deepest(gate.operands)] + (gate.refreshes() ? 1 : 0);
    depths.insert(depths.end(), gate.results(), depth);
    gateOf.insert(gateOf.end(), gate.results(), &gate);
  }
  std::vector<Wire> path;
  if (outputs.empty())
    return path;
  for (Wire wire = deepest(outputs); wire >= sources; wire = deepest(gateOf[wire]->operands))
    if (gateOf[wire]->refreshes())
      path.push_back(wire);
  std::ranges::reverse(path);
  return path;
}

} // namespace ringsmith::gates
