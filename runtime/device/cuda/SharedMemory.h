#pragma once

#include "runtime/device/cuda/Check.h"

namespace ringsmith::gpu {

/// Lets a kernel without static shared memory have all that the card gives a block, and returns
/// those bytes. A reset of the device undoes it, so it cannot be done once for a process.
template <typename Function>
size_t allowMostSharedMemory(Function *kernel) {
  int bytes = 0;
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0),
        "report its shared memory");
  check(cudaFuncSetAttribute(reinterpret_cast<const void *>(kernel),
                             cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
        "give a kernel its shared memory");
  return bytes;
}

} // namespace ringsmith::gpu
