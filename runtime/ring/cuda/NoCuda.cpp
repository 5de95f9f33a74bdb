#include "runtime/ring/cuda/CudaBackend.h"
#include "runtime/device/cuda/NoCuda.h"

namespace ringsmith {

std::unique_ptr<Backend> openCudaBackend(const Parameters &, bool) {
  refuseWithoutCuda();
}

} // namespace ringsmith
