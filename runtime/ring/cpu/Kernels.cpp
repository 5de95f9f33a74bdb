#include "runtime/ring/cpu/Kernels.h"

namespace ringsmith::cpu {

std::vector<const Kernels *> supportedKernels() {
  std::vector<const Kernels *> supported{&kPortableKernels};
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2"))
    supported.push_back(&kAvx2Kernels);
  if (__builtin_cpu_supports("avx512f"))
    supported.push_back(&kAvx512Kernels);
#endif
  return supported;
}

} // namespace ringsmith::cpu
