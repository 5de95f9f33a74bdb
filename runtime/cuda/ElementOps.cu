#include "runtime/cuda/Check.h"
#include "runtime/cuda/Kernels.h"

namespace ringsmith::gpu {
namespace {

constexpr uint32_t kThreads = 256;

template <typename Op>
__global__ void __launch_bounds__(kThreads) forEachIndex(const __grid_constant__ Op op) {
  const size_t index = size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (index < op.size())
    op(index);
}

template <typename Op>
void launch(const Queue &queue, const Op &op) {
  if (op.size() != 0)
    forEachIndex<<<(op.size() + kThreads - 1) / kThreads, kThreads, 0, queue.stream>>>(op);
}

} // namespace

void runElementOp(const Queue &queue, const ElementOp &op) {
  std::visit([&](const auto &alternative) { launch(queue, alternative); }, op);
  check(cudaGetLastError(), "start a kernel");
}

cudaError_t probeKernelImage() {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, forEachIndex<std::variant_alternative_t<0, ElementOp>>);
}

} // namespace ringsmith::gpu
