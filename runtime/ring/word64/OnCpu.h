#pragma once

#include "runtime/ring/Backend.h"

namespace ringsmith::wide {

/// `openCpuBackend`, with the choices that a test needs.
std::unique_ptr<Backend> openOnCpu(const Parameters &parameters, unsigned threads,
                                   bool compactTwiddles = false);

} // namespace ringsmith::wide
