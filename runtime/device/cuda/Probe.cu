#include "runtime/device/cuda/Queue.h"

namespace ringsmith::gpu {

static __global__ void probe() {}

cudaError_t probeKernelImage() {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, probe);
}

} // namespace ringsmith::gpu
