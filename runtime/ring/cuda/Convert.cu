// Base conversion, with its matrix product on the tensor cores (see Fragments.h).
//
// A warp takes 32 coefficients. Lane 4 g + k holds coefficients 4 g to 4 g + 3 of every source and
// every target whose number is k modulo 4.
#include "runtime/device/cuda/Check.h"
#include "runtime/ring/Automorphism.h"
#include "runtime/ring/cuda/Fragments.h"
#include "runtime/ring/cuda/Kernels.h"
#include "runtime/ring/cuda/TensorCore.cuh"

namespace ringsmith::gpu {
namespace {

constexpr uint32_t kThreads = 128;
constexpr uint32_t kMaxSteps = conversionSteps(Parameters::kMaxLimbs);

struct ConvertJob {
  DeviceConversion conversion;
  uint32_t dimension;
  uint32_t unit;
  uint32_t rowLength;
  PolyMove polys[kMaxPolys];
  const Word *added[kMaxPolys]; ///< The fields of `Epilogue` are apart, to fit in 4 kB.
  uint32_t galois[kMaxPolys];

  /// The part that this block applies.
  __device__ __forceinline__ DeviceConversion part() const {
    DeviceConversion own = conversion;
    const uint32_t skipped = blockIdx.z * own.sourceCount;
    own.sources += skipped;
    own.targets += blockIdx.z * own.targetCount;
    own.fragments += blockIdx.z * own.fragmentWords;
    own.firstSource += skipped;
    own.firstOwn += skipped;
    own.sourceCount = min(own.sourceCount, own.allSources - skipped);
    own.ownCount = own.parts > 1 ? own.sourceCount : own.ownCount;
    return own;
  }
  /// The m of a prime ring.
  __device__ uint32_t index() const { return dimension + 1; }
};

/// The words that make up four adjacent coefficients of a limb.
template <ConversionInput Kind>
struct Loaded {
  uint4 low{};
  uint4 high{}; ///< With `odd`, the words m further on. As m is odd, they are not aligned.
  Word odd = 0;
  Word top = 0;

  __device__ __forceinline__ void load(const ConvertJob &job, const Word *poly, uint32_t limb,
                                       uint32_t first) {
    constexpr bool unfolded = Kind == ConversionInput::Unfolded;
    const Word *words = poly + limb * job.unit * (unfolded ? 2 : 1);
    // A ModDown may be in place, so these words are not read-only.
    low = __ldca(reinterpret_cast<const uint4 *>(words + first));
    if constexpr (unfolded) {
      const uint32_t highAt = first + ((job.index() + 1) & ~3U);
      const uint32_t oddAt = first + job.index() + (startsAligned(job) ? 3 : 0);
      if (highAt < 2 * job.unit)
        high = __ldg(reinterpret_cast<const uint4 *>(words + highAt));
      if (oddAt < 2 * job.unit)
        odd = __ldg(words + oddAt);
      top = __ldg(words + job.index() - 1);
    }
  }

  /// In [0, 4q). Folding is c[i] = p[i] + p[i + m] - p[m - 1].
  __device__ __forceinline__ void coefficients(const ConvertJob &job, Word q, Word (&c)[4]) const {
    c[0] = low.x, c[1] = low.y, c[2] = low.z, c[3] = low.w;
    if constexpr (Kind == ConversionInput::Unfolded) {
      const Word window[] = {odd, high.x, high.y, high.z, high.w, odd};
#pragma unroll
      for (int i = 0; i < 4; ++i)
        c[i] = addMod(c[i], startsAligned(job) ? window[i + 2] : window[i], 2 * q) + (2 * q - top);
    }
  }

  /// Whether `high` starts one word before p[i + m], and not one after.
  __device__ static bool startsAligned(const ConvertJob &job) { return job.index() % 4 == 1; }
};

/// Adds to two bytes' sums of two coefficients. `y` is [half of the sources][coefficient].
__device__ __forceinline__ void multiplyPair(Word (&sums)[4], const Word (&y)[2][4], int pair,
                                             Word first, Word second) {
  multiplyBytes(sums[0], sums[1], sums[2], sums[3],
                {y[0][2 * pair], y[0][2 * pair + 1], y[1][2 * pair], y[1][2 * pair + 1]}, first,
                second);
}

/// The scaled sources of this lane, with the overflow count as the very last.
template <ConversionInput Kind, uint32_t Steps>
__device__ __forceinline__ void loadSources(const ConvertJob &job, const Word *from, uint32_t first,
                                            Word (&y)[Steps][2][4]) {
  const DeviceConversion conversion = job.part();
  uint64_t fractions[4] = {};
#pragma unroll(Steps < kMaxSteps ? Steps : 1)
  for (uint32_t step = 0; step < Steps; ++step) {
    Loaded<Kind> loaded[2];
    ConversionSource sources[2] = {}; // A source that is not there has the scale 0.
#pragma unroll
    for (uint32_t half = 0; half < 2; ++half)
      if (const uint32_t s = step * kStepSources + half * 4 + threadIdx.x % 4;
          s < conversion.sourceCount) {
        loaded[half].load(job, from, conversion.firstSource + s, first);
        sources[half] = conversion.sources[s];
      }
#pragma unroll
    for (uint32_t half = 0; half < 2; ++half) {
      Word(&scaled)[4] = y[step][half];
      loaded[half].coefficients(job, sources[half].prime, scaled);
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        scaled[i] = mulMod(scaled[i], sources[half].scale, sources[half].prime);
        fractions[i] += scaled[i] * sources[half].reciprocal;
      }
    }
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    fractions[i] += __shfl_xor_sync(~0U, fractions[i], 1);
    fractions[i] += __shfl_xor_sync(~0U, fractions[i], 2);
    if (threadIdx.x % 4 == 3)
      y[Steps - 1][1][i] = (fractions[i] + (uint64_t{1} << (kFractionBits - 1))) >> kFractionBits;
  }
}

template <ConversionInput Kind>
__device__ __forceinline__ void store(const ConvertJob &job, uint32_t limb, uint32_t first, Word q,
                                      Word (&words)[4]) {
  const uint32_t offset = limb * job.unit;
  Word *to = job.polys[blockIdx.y].to + offset + blockIdx.z * job.conversion.targetCount * job.unit;
  if constexpr (Kind == ConversionInput::Coefficients) {
    if (const Word *added = job.added[blockIdx.y]) {
      const uint4 quad = __ldg(reinterpret_cast<const uint4 *>(added + offset + first));
      words[0] = addMod(words[0], quad.x, q), words[1] = addMod(words[1], quad.y, q);
      words[2] = addMod(words[2], quad.z, q), words[3] = addMod(words[3], quad.w, q);
    }
    if (const uint32_t galois = job.galois[blockIdx.y]) {
#pragma unroll
      for (uint32_t i = 0; i < 4; ++i)
        if (first + i < job.dimension)
          Automorphism{galois, job.dimension, q, job.rowLength}.store(to, first + i, words[i]);
      return;
    }
  }
  *reinterpret_cast<uint4 *>(to + first) = {words[0], words[1], words[2], words[3]};
}

template <ConversionInput Kind, uint32_t Steps>
__global__ void __launch_bounds__(kThreads) convertKernel(const __grid_constant__ ConvertJob job) {
  // A byte's sum is below 32 * 255^2 for each step, so up to 8 steps two of them fit a word.
  using TwoBytes = std::conditional_t<Steps <= 8, Word, uint64_t>;
  const DeviceConversion conversion = job.part();
  const PolyMove poly = job.polys[blockIdx.y];
  const uint32_t first = (blockIdx.x * kThreads + threadIdx.x) / 4 * 4;

  ConversionTarget next{};
  Loaded<Kind> nextOwn;
  auto prefetch = [&](uint32_t t) {
    nextOwn = {};
    if (t >= conversion.targetCount)
      return;
    next = conversion.targets[t];
    if (t - conversion.firstOwn < conversion.ownCount)
      nextOwn.load(job, poly.from, t + conversion.ownShift, first);
  };
  prefetch(threadIdx.x % 4);
  Word y[Steps][2][4];
  loadSources<Kind>(job, poly.from, first, y);

  const uint4 *fragment = reinterpret_cast<const uint4 *>(conversion.fragments) + threadIdx.x % 32;
#pragma unroll 1
  for (uint32_t group = 0; group < conversion.targetCount; group += kStepTargets) {
    const uint32_t t = group + threadIdx.x % 4;
    const ConversionTarget target = next;
    Word words[4];
    nextOwn.coefficients(job, target.prime.value, words);
    prefetch(t + kStepTargets);

    Word low[2][4] = {};
    Word high[2][4] = {};
#pragma unroll(Steps < kMaxSteps ? Steps : 1)
    for (uint32_t step = 0; step < Steps; ++step, fragment += 32) {
      const uint4 factors = __ldg(fragment);
#pragma unroll
      for (int pair = 0; pair < 2; ++pair) {
        multiplyPair(low[pair], y[step], pair, factors.x, factors.y);
        multiplyPair(high[pair], y[step], pair, factors.z, factors.w);
      }
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      auto join = [&](const Word(&sums)[2][4]) {
        return sums[i / 2][i % 2 * 2] + (TwoBytes{sums[i / 2][i % 2 * 2 + 1]} << 8);
      };
      const uint64_t sum =
          uint64_t{words[i]} * target.own + join(low) + (uint64_t{join(high)} << 16);
      const Word reduced = montgomeryReduce(reduceHigh(sum, target.prime.value), target.prime);
      words[i] = first + i < job.dimension ? reduced : 0;
    }
    if (t < conversion.targetCount)
      store<Kind>(job, t, first, target.prime.value, words);
  }
}

template <ConversionInput Kind, uint32_t Steps = 1>
void launch(const Queue &queue, const ConvertJob &job, uint32_t polys) {
  if constexpr (Steps != kMaxSteps) {
    if (conversionSteps(job.conversion.sourceCount) > Steps)
      return launch<Kind, conversionSteps(Steps * kStepSources)>(queue, job, polys);
  }
  const dim3 grid(job.unit / kThreads, polys, job.conversion.parts);
  convertKernel<Kind, Steps><<<grid, kThreads, 0, queue.stream>>>(job);
}

} // namespace

void convert(const Queue &queue, const DeviceRing &ring, std::span<const PolyMove> polys,
             const DeviceConversion &conversion, ConversionInput input,
             std::span<const Epilogue> epilogues) {
  ConvertJob job{conversion, ring.dimension, ring.unitWords, ring.rowLength, {}, {}, {}};
  for (size_t i = 0; i < epilogues.size(); ++i) {
    job.added[i] = epilogues[i].added;
    job.galois[i] = epilogues[i].galois;
  }
  std::copy(polys.begin(), polys.end(), job.polys);
  if (input == ConversionInput::Unfolded && !ring.isNegacyclic())
    launch<ConversionInput::Unfolded>(queue, job, polys.size());
  else
    launch<ConversionInput::Coefficients>(queue, job, polys.size());
  check(cudaGetLastError(), "start a base conversion");
}

} // namespace ringsmith::gpu
