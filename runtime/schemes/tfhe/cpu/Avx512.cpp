#include "runtime/device/cpu/Target.h"
#include "runtime/schemes/tfhe/cpu/Kernels.h"

RINGSMITH_BEGIN_TARGET("avx2,fma,avx512f")
#include "runtime/schemes/tfhe/cpu/VectorKernels.h"

namespace ringsmith::tfhe {
namespace {

struct Avx512 {
  using Vector [[gnu::vector_size(64)]] = double;
  using Words [[gnu::vector_size(64)]] = uint32_t;
  static constexpr uint32_t kRadix = 8;
};

} // namespace

constinit const CpuKernels kAvx512CpuKernels = VectorKernels<Avx512>::named("AVX-512");

} // namespace ringsmith::tfhe
RINGSMITH_END_TARGET
