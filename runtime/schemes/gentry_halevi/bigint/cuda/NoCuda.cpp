#include "runtime/device/cuda/NoCuda.h"
#include "runtime/schemes/gentry_halevi/bigint/Processor.h"

namespace ringsmith::bigint {

std::unique_ptr<Processor> openGpu() { refuseWithoutCuda(); }

} // namespace ringsmith::bigint
