// Where a program of reals is bootstrapped.
#pragma once

#include "passes/Model/levelled/TargetSearch.h"

namespace ringsmith {

/// Whether the program is deep enough, and the target such, that bootstraps are worth trying.
bool mayGainByBootstraps(const NumberGraph &program, const Target &target);

struct BootstrapPlacement {
  std::vector<NodeId> nodes; ///< May be none.
  double cost = INFINITY;    ///< If infinite, no parameters fit, and `nodes` are a likely try.
};

/// The placement of least predicted time. Longer runs of levels take fewer bootstraps, but make
/// every step cost more.
BootstrapPlacement searchBootstraps(const NumberGraph &program, const SearchOptions &options);

} // namespace ringsmith
