#include "runtime/ring/cpu/Kernels.h"

#include <immintrin.h>

RINGSMITH_BEGIN_TARGET("avx2,avx512f")
#include "runtime/ring/cpu/VectorKernels.h"

namespace ringsmith::cpu {
namespace {

struct Avx512 {
  using Vector [[gnu::vector_size(64)]] = Word;
  using Wide [[gnu::vector_size(64)]] = uint64_t;

  static Wide mulEven(Vector a, Vector b) {
    // The unmasked form is the same instruction, but draws a false warning from GCC 12.
    return reinterpret_cast<Wide>(
        _mm512_maskz_mul_epu32(0xff, reinterpret_cast<__m512i>(a), reinterpret_cast<__m512i>(b)));
  }
};

} // namespace

constinit const Kernels kAvx512Kernels = makeKernels<Avx512>("AVX-512", InstructionSet::Avx512);

} // namespace ringsmith::cpu
RINGSMITH_END_TARGET
