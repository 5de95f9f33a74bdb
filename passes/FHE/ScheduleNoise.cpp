#include "passes/FHE/ScheduleNoise.h"

#include "runtime/common/params/Primes.h"
#include "runtime/common/params/Security.h"

#include <map>

namespace ringsmith::fhe {

NoiseAnalysis analyzeNoise(const Program &program, const Parameters &parameters,
                           const NoiseScale &scale) {
  const Dataflow &graph = program.graph;
  const std::span<const Prime> chain = parameters.chain;
  NoiseAnalysis noise(graph, scale);
  std::map<std::tuple<int, uint32_t, uint32_t>, double> keyNoises;
  for (NodeId node = 0; node < graph.size(); ++node) {
    const int limbs = program.type(node).getLimbs();
    if (graph.kind(node) == Dataflow::Kind::ModSwitch) {
      const int before = program.type(graph.operands(node)[0]).getLimbs();
      noise.visitSwitch(node, log2Product(chain.first(before).subspan(limbs)));
    } else if (auto op = program.values[node].getDefiningOp<RelinearizeOp>()) {
      const uint32_t key = op.getKey().value_or(0);
      const uint32_t special = op.getSpecial().value_or(0);
      const auto [entry, isNew] = keyNoises.try_emplace({limbs, key, special});
      if (isNew)
        entry->second = keySwitchNoise(scale, chain.first(limbs), parameters.keys[key].digitLimbs,
                                       std::span(parameters.special).first(special));
      noise.visitRelinearization(node, entry->second);
    } else {
      noise.visitOther(node);
    }
  }
  return noise;
}

NoiseScale requiredScale(const Program &program, const Parameters &parameters, uint64_t rows) {
  return ringModel(parameters)
      .noiseScale(parameters.ring,
                  tailFor(logTailEvents(program.graph, parameters.ring, rows), kLog2FailureLimit));
}

} // namespace ringsmith::fhe
