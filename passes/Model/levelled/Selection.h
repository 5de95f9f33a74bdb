// The search for the ring, the primes and the keys of a scheduled program.
#pragma once

#include "passes/Model/levelled/KeyPlan.h"
#include "passes/Model/levelled/Protection.h"
#include "passes/Model/levelled/Reuse.h"

namespace ringsmith {

struct SelectionRequest {
  SchemeKind scheme;
  const Dataflow &graph;
  std::span<const uint32_t> levels; ///< `switchLevels` of the graph.
  std::span<const Ring> rings;
  uint64_t batchRows;
  unsigned securityBits; ///< 0 for no limit on the modulus.
  bool fitKeysToLevels;
  Reuse reuse = {};
  Protection protection = {};
  bool keepsKeys = false; ///< Whether given keys must serve.
};

struct Selection {
  Parameters parameters;
  std::vector<uint32_t> limbsAtLevel;
  std::map<uint32_t, KeyPlan::Use> keyUses; ///< By limbs.
  double cost = 0;
  uint32_t keptLimbs = 0; ///< As in `OutputModuli`.
  /// What the cost of a program on bits leaves out: the least that its levels take, however empty.
  double latency = 0;

  [[nodiscard]] double time() const { return cost + latency; }
};

/// The cheapest parameters that are secure and fail rarely enough, if any of the rings has some.
std::optional<Selection> selectParameters(const SelectionRequest &request);

} // namespace ringsmith
