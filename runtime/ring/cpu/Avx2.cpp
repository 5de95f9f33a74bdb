#include "runtime/ring/cpu/Kernels.h"

#include <immintrin.h>

RINGSMITH_BEGIN_TARGET("avx2")
#include "runtime/ring/cpu/VectorKernels.h"

namespace ringsmith::cpu {
namespace {

struct Avx2 {
  using Vector [[gnu::vector_size(32)]] = Word;
  using Wide [[gnu::vector_size(32)]] = uint64_t;

  static Wide mulEven(Vector a, Vector b) {
    return reinterpret_cast<Wide>(
        _mm256_mul_epu32(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
  }
};

} // namespace

constinit const Kernels kAvx2Kernels = makeKernels<Avx2>("AVX2", InstructionSet::Avx2);

} // namespace ringsmith::cpu
RINGSMITH_END_TARGET
