#include "runtime/device/cuda/NoCuda.h"
#include "runtime/schemes/tfhe/cuda/CudaEngine.h"

namespace ringsmith::tfhe {

std::unique_ptr<Engine> openCudaEngine(const TorusSet &) {
  refuseWithoutCuda();
}

} // namespace ringsmith::tfhe
