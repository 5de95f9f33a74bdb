#include "runtime/device/cuda/GpuScope.h"

namespace ringsmith {

GpuScope::GpuScope(bool /*isWanted*/) {}
GpuScope::~GpuScope() {} // NOLINT(modernize-use-equals-default): only here is it trivial.

} // namespace ringsmith
