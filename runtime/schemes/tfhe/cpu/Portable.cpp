#include "runtime/schemes/tfhe/cpu/VectorKernels.h"

namespace ringsmith::tfhe {
namespace {

struct Portable {
  using Vector [[gnu::vector_size(16)]] = double;
  using Words [[gnu::vector_size(16)]] = uint32_t;
  static constexpr uint32_t kRadix = 4;
};

} // namespace

constinit const CpuKernels kPortableCpuKernels = VectorKernels<Portable>::named("portable");

} // namespace ringsmith::tfhe
