#include "passes/Model/gates/Once.h"

#include <set>

namespace ringsmith::gates {

Once hoistUniformGates(const GateProgram &program, std::vector<bool> isUniform,
                       std::vector<Launch> &launches) {
  isUniform.resize(program.wires);
  const auto isOnce = [&](Wire wire) -> bool { return isUniform[wire]; };
  std::set<Wire> kept;
  for (const Gate &gate : program.gates)
    if (std::ranges::all_of(gate.operands, isOnce))
      std::fill_n(isUniform.begin() + gate.firstResult, gate.results(), !gate.operands.empty());
    else
      std::ranges::copy_if(gate.operands, std::inserter(kept, kept.end()), isOnce);
  std::ranges::copy_if(program.outputs, std::inserter(kept, kept.end()), isOnce);

  std::vector<Launch> first;
  for (Launch &launch : launches) {
    const auto hoisted = std::ranges::stable_partition(
        launch, [&](uint32_t gate) { return !isOnce(program.gates[gate].firstResult); });
    if (!hoisted.empty())
      first.emplace_back(hoisted.begin(), hoisted.end());
    launch.erase(hoisted.begin(), hoisted.end());
  }
  std::erase(launches, Launch());
  launches.insert(launches.begin(), first.begin(), first.end());
  return {first.size(), {kept.begin(), kept.end()}};
}

} // namespace ringsmith::gates
