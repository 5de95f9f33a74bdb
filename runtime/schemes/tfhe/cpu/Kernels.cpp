#include "runtime/schemes/tfhe/cpu/Kernels.h"

namespace ringsmith::tfhe {

std::vector<const CpuKernels *> supportedCpuKernels() {
  std::vector<const CpuKernels *> supported{&kPortableCpuKernels};
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    supported.push_back(&kAvx2CpuKernels);
    if (__builtin_cpu_supports("avx512f"))
      supported.push_back(&kAvx512CpuKernels);
  }
#endif
  return supported;
}

} // namespace ringsmith::tfhe
