#pragma once

#include "runtime/cpu/Kernels.h"
#include "runtime/cpu/ThreadPool.h"
#include "runtime/ring/Backend.h"

namespace ringsmith {

std::unique_ptr<Backend>
openCpuBackend(const Parameters &parameters,
               const cpu::Kernels &kernels = *cpu::supportedKernels().back(),
               unsigned threads = usableProcessors());

} // namespace ringsmith
