#include "runtime/device/cuda/GpuScope.h"

#include <cudaTypedefs.h>
#include <cuda_runtime_api.h>

namespace ringsmith {
namespace {

/// The runtime's own calls name a device, and cannot bring back a context. Null without a driver.
template <typename Function>
Function findInDriver(const char *name) {
  constexpr unsigned kVersion = 4000; // That of the types below.
  void *function = nullptr;
  cudaGetDriverEntryPointByVersion(name, &function, kVersion, cudaEnableDefault);
  return reinterpret_cast<Function>(function);
}

} // namespace

GpuScope::GpuScope(bool isWanted) {
  if (!isWanted)
    return;
  static const auto getContext = findInDriver<PFN_cuCtxGetCurrent_v4000>("cuCtxGetCurrent");
  CUcontext context = nullptr;
  // If there is no device to set, opening it will say why.
  hasEntered = getContext != nullptr && getContext(&context) == CUDA_SUCCESS &&
               cudaSetDevice(0) == cudaSuccess;
  hostContext = context;
}

GpuScope::~GpuScope() {
  if (!hasEntered)
    return;
  static const auto setContext = findInDriver<PFN_cuCtxSetCurrent_v4000>("cuCtxSetCurrent");
  setContext(static_cast<CUcontext>(hostContext));
}

} // namespace ringsmith
