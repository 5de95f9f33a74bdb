#pragma once

#include "runtime/device/cpu/ThreadPool.h"
#include "runtime/schemes/tfhe/Engine.h"
#include "runtime/schemes/tfhe/cpu/Kernels.h"

namespace ringsmith::tfhe {

std::unique_ptr<Engine> openCpuEngine(const TfheParameters &set,
                                      const CpuKernels &kernels = *supportedCpuKernels().back(),
                                      unsigned threads = usableProcessors());

} // namespace ringsmith::tfhe
