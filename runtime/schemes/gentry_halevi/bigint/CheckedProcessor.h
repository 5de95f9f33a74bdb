#pragma once

#include "runtime/schemes/gentry_halevi/bigint/Processor.h"

namespace ringsmith::bigint {

/// Throws Error if the processor cannot be used, or if its modular product differs from GMP's.
std::unique_ptr<Processor> openCheckedProcessor(bool onGpu);

} // namespace ringsmith::bigint
