#include "runtime/device/cpu/Target.h"
#include "runtime/schemes/tfhe/cpu/Kernels.h"

RINGSMITH_BEGIN_TARGET("avx2,fma")
#include "runtime/schemes/tfhe/cpu/VectorKernels.h"

namespace ringsmith::tfhe {
namespace {

struct Avx2 {
  using Vector [[gnu::vector_size(32)]] = double;
  using Words [[gnu::vector_size(32)]] = uint32_t;
  static constexpr uint32_t kRadix = 4;
};

} // namespace

constinit const CpuKernels kAvx2CpuKernels = VectorKernels<Avx2>::named("AVX2");

} // namespace ringsmith::tfhe
RINGSMITH_END_TARGET
