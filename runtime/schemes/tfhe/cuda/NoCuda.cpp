#include "runtime/device/cuda/NoCuda.h"
#include "runtime/schemes/tfhe/cuda/CudaEngine.h"

namespace ringsmith::tfhe {

std::unique_ptr<Engine> openCudaEngine(const TfheParameters &) { refuseWithoutCuda(); }

} // namespace ringsmith::tfhe
