#include "runtime/device/cuda/GpuScope.h"

namespace ringsmith {

GpuScope::GpuScope(bool /*isWanted*/) {}
GpuScope::~GpuScope() = default;

} // namespace ringsmith
