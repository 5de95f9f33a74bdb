#pragma once

#include "runtime/schemes/gentry_halevi/bigint/Processor.h"

#include <cuda_runtime_api.h>

namespace ringsmith::bigint {

void launchOnGrid(cudaStream_t stream, const Kernel &kernel, Grid grid);

} // namespace ringsmith::bigint
