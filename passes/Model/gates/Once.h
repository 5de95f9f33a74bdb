// The gates that depend on uniform inputs alone, and so are evaluated once.
#pragma once

#include "passes/Model/gates/Schedule.h"

namespace ringsmith::gates {

struct Once {
  size_t launches = 0;
  std::vector<Wire> kept; ///< What the other gates and the outputs need of them.
};

/// Moves those gates into launches of their own, at the start. `isUniform` is for the first
/// sources.
Once hoistUniformGates(const GateProgram &program, std::vector<bool> isUniform,
                       std::vector<Launch> &launches);

} // namespace ringsmith::gates
