#pragma once

#include "runtime/device/cpu/ThreadPool.h"
#include "runtime/ring/Backend.h"
#include "runtime/ring/cpu/Kernels.h"

namespace ringsmith {

/// With the fastest code that the processor can run, on all of its usable threads.
std::unique_ptr<Backend> openCpuBackend(const Parameters &parameters);

/// Only the runtime of 32-bit words has this one.
std::unique_ptr<Backend> openCpuBackend(const Parameters &parameters, const cpu::Kernels &kernels,
                                        unsigned threads = usableProcessors());

} // namespace ringsmith
