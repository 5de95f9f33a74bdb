// Base conversion. A thread keeps the scaled sources of its coefficients in registers, and goes
// through the targets.
#include "runtime/cuda/Check.h"
#include "runtime/cuda/Kernels.h"

namespace ringsmith::gpu {
namespace {

constexpr uint32_t kThreads = 128;
constexpr uint32_t kMaxRegisterTerms = 40;
constexpr uint32_t kMaxTerms = (Parameters::kMaxLimbs + 4) / 4 * 4;

struct ConvertJob {
  DeviceConversion conversion;
  uint32_t index;
  uint32_t logSize;
  PolyMove polys[kMaxPolys];
};

/// The words that make up `Width` coefficients of a limb, `kThreads` apart.
template <ConversionInput Kind, int Width>
struct Loaded {
  Word low[Width];
  Word high[Width];
  Word top;

  __device__ __forceinline__ void load(const ConvertJob &job, const Word *poly, uint32_t limb,
                                       uint32_t first) {
    constexpr bool unfolded = Kind == ConversionInput::Unfolded;
    const Word *words = poly + (size_t{limb} << (job.logSize - (unfolded ? 0 : 1)));
#pragma unroll
    for (int w = 0; w < Width; ++w) {
      const uint32_t i = first + w * kThreads;
      low[w] = __ldg(words + i);
      if constexpr (unfolded)
        high[w] = (i + job.index) >> job.logSize == 0 ? __ldg(words + i + job.index) : 0;
    }
    if constexpr (unfolded)
      top = __ldg(words + job.index - 1);
  }

  /// In [0, 4q). Folding is c[i] = p[i] + p[i + m] - p[m - 1].
  __device__ __forceinline__ Word coefficient(int w, Word q) const {
    if constexpr (Kind == ConversionInput::Unfolded)
      return addMod(low[w], high[w], 2 * q) + 2 * q - top;
    return low[w];
  }
};

/// With more than `kMaxRegisterTerms`, `Terms` is only a bound and the sources lie in local memory.
template <ConversionInput Kind, uint32_t Terms, int Width>
__global__ void __launch_bounds__(kThreads) convertKernel(const __grid_constant__ ConvertJob job) {
  constexpr bool inRegisters = Terms <= kMaxRegisterTerms;
  constexpr int unroll = inRegisters ? Terms : 1;
  const DeviceConversion &conversion = job.conversion;
  const uint32_t terms = inRegisters ? Terms : conversion.terms;
  const Word *from = job.polys[blockIdx.y].from;
  const uint32_t first = blockIdx.x * kThreads * Width + threadIdx.x;

  Word y[Terms][Width];
  uint64_t fractions[Width] = {};
#pragma unroll unroll
  for (uint32_t s = 0; s < terms - 1; ++s) {
    // Padding has zeros in the matrix. Only the last three terms can be padding.
    if (s + 4 >= terms && s >= conversion.sourceCount) {
#pragma unroll
      for (int w = 0; w < Width; ++w)
        y[s][w] = 0;
      continue;
    }
    const ConversionSource source = conversion.sources[s];
    Loaded<Kind, Width> x;
    x.load(job, from, conversion.sources[0].limb + s, first);
#pragma unroll
    for (int w = 0; w < Width; ++w) {
      y[s][w] = mulMod(x.coefficient(w, source.prime), source.scale, source.prime);
      fractions[w] += y[s][w] * source.reciprocal;
    }
  }
#pragma unroll
  for (int w = 0; w < Width; ++w)
    y[terms - 1][w] = (fractions[w] + (uint64_t{1} << (kFractionBits - 1))) >> kFractionBits;

  Word *to = job.polys[blockIdx.y].to + first;
  Loaded<Kind, Width> next{};
  if (conversion.targets[0].own != 0)
    next.load(job, from, 0, first);
  for (uint32_t t = 0; t < conversion.targetCount; ++t, to += size_t{1} << (job.logSize - 1)) {
    const ConversionTarget target = conversion.targets[t];
    const Word q = target.prime.value;
    const Loaded<Kind, Width> own = next;
    if (t + 1 < conversion.targetCount && conversion.targets[t + 1].own != 0)
      next.load(job, from, t + 1, first);
    uint64_t sums[Width] = {};
    if (target.overflow != 0) {
      const auto *row = reinterpret_cast<const uint4 *>(conversion.matrix + t * terms);
#pragma unroll unroll
      for (uint32_t s = 0; s < terms; s += 4) {
        const uint4 m = __ldg(row + s / 4);
#pragma unroll
        for (int w = 0; w < Width; ++w)
          sums[w] = reduceHigh(sums[w] + uint64_t{y[s][w]} * m.x + uint64_t{y[s + 1][w]} * m.y +
                                   uint64_t{y[s + 2][w]} * m.z + uint64_t{y[s + 3][w]} * m.w,
                               q);
      }
    }
#pragma unroll
    for (int w = 0; w < Width; ++w) {
      const uint64_t sum = reduceHigh(sums[w] + uint64_t{own.coefficient(w, q)} * target.own, q);
      const bool isPadding = first + w * kThreads >= job.index - 1;
      to[w * kThreads] = isPadding ? 0 : montgomeryReduce(sum, target.prime);
    }
  }
}

template <ConversionInput Kind, uint32_t Terms = 4>
void launch(const Queue &queue, const ConvertJob &job, uint32_t polys) {
  if constexpr (Terms != kMaxTerms) {
    if (job.conversion.terms > Terms)
      return launch<Kind, (Terms < kMaxRegisterTerms ? Terms + 4 : kMaxTerms)>(queue, job, polys);
  }
  constexpr int width = Terms <= 12 ? 4 : Terms <= kMaxRegisterTerms ? 2 : 1;
  const dim3 grid((1U << (job.logSize - 1)) / (kThreads * width), polys);
  convertKernel<Kind, Terms, width><<<grid, kThreads, 0, queue.stream>>>(job);
}

} // namespace

void convert(const Queue &queue, const DeviceRing &ring, std::span<const PolyMove> polys,
             const DeviceConversion &conversion, ConversionInput input) {
  ConvertJob job{conversion, ring.index, ring.logSize, {}};
  std::copy(polys.begin(), polys.end(), job.polys);
  if (input == ConversionInput::Unfolded)
    launch<ConversionInput::Unfolded>(queue, job, polys.size());
  else
    launch<ConversionInput::Coefficients>(queue, job, polys.size());
  check(cudaGetLastError(), "start a base conversion");
}

} // namespace ringsmith::gpu
