// Runs Barrett.h with a block for each limb. There are few blocks, which take limb after limb, so
// that what one pass writes is still in the L2 cache for the next.
#include "runtime/common/manifest/BarrettSize.h"
#include "runtime/device/cuda/Check.h"
#include "runtime/ring/cuda/Kernels.h"

namespace ringsmith::gpu {
namespace {

struct Block {
  static constexpr uint32_t kWidth = 1024;

  template <typename Body>
  __device__ static void forEach(size_t count, const Body body) {
    for (uint32_t i = threadIdx.x; i < static_cast<uint32_t>(count); i += kWidth)
      body(i);
  }
  __device__ static void sync() { __syncthreads(); }
};

struct ReduceJob {
  Barrett plan;
  LimbPrimes primes;
  uint32_t count;
  Word *spares;
  Reduced polys[kMaxPolys];
};

__global__ void __launch_bounds__(Block::kWidth)
    reduceKernel(const __grid_constant__ ReduceJob job) {
  const size_t unit = job.plan.unitWords;
  const uint32_t limbs = job.primes.basis.limbs();
  Word *spare = job.spares + blockIdx.x * unit;
  for (uint32_t task = blockIdx.x; task < job.count * limbs; task += gridDim.x) {
    const uint32_t limb = task % limbs;
    const Reduced poly = job.polys[task / limbs];
    Word *from = poly.from + 2 * limb * unit;
    reduceByBarrett<Block>(job.plan, job.primes[limb].value, from, spare,
                           poly.to != nullptr ? poly.to + limb * unit : from);
    Block::forEach(unit, [=](size_t i) { from[unit + i] = 0; });
  }
  Block::forEach(unit, [=](size_t i) { spare[i] = 0; }); // It may hold a secret.
}

} // namespace

void reduce(const Queue &queue, const DeviceRing &ring, const Barrett &plan,
            std::span<const Reduced> polys, Basis basis, Word *spares) {
  ReduceJob job{
      plan, {ring.primes, ring.allChain, basis}, static_cast<uint32_t>(polys.size()), spares, {}};
  std::copy(polys.begin(), polys.end(), job.polys);
  const uint32_t blocks = std::min(job.count * basis.limbs(), kBarrettBlocks);
  reduceKernel<<<blocks, Block::kWidth, 0, queue.stream>>>(job);
  check(cudaGetLastError(), "start a reduction");
}

} // namespace ringsmith::gpu
