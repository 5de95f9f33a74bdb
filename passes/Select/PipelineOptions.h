#pragma once

#include "passes/Model/Target.h"
#include "passes/Select/Traffic.h"

#include <set>

namespace ringsmith {

/// Each is taken after its last pass.
enum class Stage : uint8_t { Circuit, Fhe, Exec, Llvm, Ptx, Object };

/// What `--disable` names. -O1 adds all but the last to -O0.
enum class Optimization : uint8_t {
  MinCut,
  LateSwitches,
  SharedTransforms,
  CancelledSums,
  TunedKeys,
  MergedSwitches,
  Rematerialization,
  Fusion,
  Batching,
  Packing,
  FoldedGates,
  Flooding
};

/// A target, and how hard to work for it.
struct PipelineOptions : Target {
  unsigned level = 2;
  std::set<Optimization> disabled = {};
  uint64_t memoryLimit = 0; ///< 0 for none.
  bool minimizeDepth = false;
  bool verify = false;
  unsigned verifySeconds = 120;
  Traffic traffic = {};

  [[nodiscard]] bool has(Optimization optimization) const {
    return (level > 0 || optimization == Optimization::Flooding) &&
           !disabled.contains(optimization);
  }
};

} // namespace ringsmith
