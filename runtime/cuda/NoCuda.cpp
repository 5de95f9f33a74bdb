// Stands in for the CUDA back end in a client, and in a build that has no CUDA compiler.
#include "runtime/cuda/CudaBackend.h"
#include "runtime/cuda/GpuScope.h"
#include "runtime/support/Error.h"

namespace ringsmith {

std::unique_ptr<Backend> openCudaBackend(const Parameters &, bool) {
  throw Error(Status::Resource, "this program was built without the CUDA back end");
}

GpuScope::GpuScope(bool /*isWanted*/) {}
GpuScope::~GpuScope() = default;

} // namespace ringsmith
