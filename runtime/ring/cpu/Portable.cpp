#include "runtime/ring/cpu/VectorKernels.h"

namespace ringsmith::cpu {
namespace {

struct Portable {
  using Vector [[gnu::vector_size(16)]] = Word;
  using Wide [[gnu::vector_size(16)]] = uint64_t;

  static Wide mulEven(Vector a, Vector b) {
    return (reinterpret_cast<Wide>(a) & UINT32_MAX) * (reinterpret_cast<Wide>(b) & UINT32_MAX);
  }
};

} // namespace

constinit const Kernels kPortableKernels =
    makeKernels<Portable>("portable", InstructionSet::Portable);

} // namespace ringsmith::cpu
