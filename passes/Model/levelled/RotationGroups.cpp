#include "passes/Model/levelled/RotationGroups.h"

#include <algorithm>

namespace ringsmith {

std::vector<RotationGroup> groupRotations(const NumberGraph &program, const Parameters &parameters,
                                          std::span<const uint32_t> levels,
                                          std::span<const uint32_t> limbsAtLevel) {
  using Kind = Dataflow::Kind;
  using Uses = std::map<uint32_t, uint64_t>;
  std::map<uint32_t, Uses> byElement;
  std::set<uint32_t> inRuns; // The keys of a sum over slots must have one shape.
  Uses alone;
  for (NodeId node = 0; node < program.graph.size(); ++node)
    for (const uint32_t galois : automorphisms(program, parameters, node)) {
      const uint32_t limbs = limbsAtLevel[levels[node]];
      ++byElement[galois][limbs];
      if (program.graph.kind(node) == Kind::Rotate)
        ++alone[limbs];
      else
        inRuns.insert(galois);
    }
  const bool splits = program.graph.has(Kind::Bootstrap) && program.graph.lookups.empty();
  const uint32_t usual =
      alone.empty() ? 0 : std::ranges::max_element(alone, {}, &Uses::value_type::second)->first;
  std::vector<RotationGroup> groups(3);
  for (const auto &[galois, uses] : byElement) {
    const bool isLow = !inRuns.contains(galois) && uses.rbegin()->first <= usual;
    RotationGroup &group = groups[splits && galois == swapElement(parameters.ring) ? 2
                                  : splits && isLow                                ? 1
                                                                                   : 0];
    group.elements.insert(galois);
    for (const auto &[limbs, count] : uses)
      group.uses[limbs] += count;
  }
  std::erase_if(groups, [](const RotationGroup &group) { return group.elements.empty(); });
  return groups;
}

} // namespace ringsmith
