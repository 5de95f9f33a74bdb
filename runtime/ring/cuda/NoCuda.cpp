#include "runtime/device/cuda/NoCuda.h"
#include "runtime/ring/cuda/CudaBackend.h"

namespace ringsmith {

std::unique_ptr<Backend> openCudaBackend(const Parameters &, bool) { refuseWithoutCuda(); }

} // namespace ringsmith
