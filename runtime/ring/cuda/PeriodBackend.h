#pragma once

#include "runtime/ring/Backend.h"

namespace ringsmith::gpu {

/// The GPU's back end for a decomposition ring.
std::unique_ptr<Backend> openPeriodBackend(const Parameters &parameters);

} // namespace ringsmith::gpu
