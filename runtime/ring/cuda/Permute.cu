// Automorphisms of a power-of-two ring in coefficient form. Written straight to memory, each word
// would take a sector of its own. So a block reads a whole limb in order, and keeps what falls into
// its part of the result, which is as long as shared memory allows.
#include "runtime/device/cuda/SharedMemory.h"
#include "runtime/ring/Automorphism.h"
#include "runtime/ring/cuda/Kernels.h"

namespace ringsmith::gpu {
namespace {

constexpr uint32_t kThreads = 1024;
constexpr uint32_t kQuad = 4;

struct PermuteJob {
  const Modulus *primes;
  uint32_t dimension;
  uint32_t partWords;
  PolyMove polys[kMaxPolys];
  uint32_t galois[kMaxPolys];
};

__global__ void __launch_bounds__(kThreads) permuteKernel(const __grid_constant__ PermuteJob job) {
  extern __shared__ uint4 quads[];
  Word *part = reinterpret_cast<Word *>(quads);
  const uint32_t start = blockIdx.x * job.partWords;
  const uint32_t words = min(job.partWords, job.dimension - start);
  const size_t offset = size_t{blockIdx.y} * job.dimension;
  const Automorphism map{job.galois[blockIdx.z], job.dimension, job.primes[blockIdx.y].value};
  const auto *from = reinterpret_cast<const uint4 *>(job.polys[blockIdx.z].from + offset);
#pragma unroll 8
  for (uint32_t quad = threadIdx.x; quad < job.dimension / kQuad; quad += kThreads) {
    const uint4 loaded = __ldg(from + quad);
    const Word values[] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
    for (uint32_t i = 0; i < kQuad; ++i) {
      const uint32_t image = map.image(kQuad * quad + i);
      if (const uint32_t at = (image & ~Automorphism::kNegated) - start; at < words)
        part[at] = map.withSign(image, values[i]);
    }
  }
  __syncthreads();
  auto *to = reinterpret_cast<uint4 *>(job.polys[blockIdx.z].to + offset + start);
  for (uint32_t quad = threadIdx.x; quad < words / kQuad; quad += kThreads)
    to[quad] = quads[quad];
}

} // namespace

void permute(const Queue &queue, const DeviceRing &ring, std::span<const PolyMove> polys,
             std::span<const uint32_t> galois, uint32_t limbs) {
  constexpr uint32_t kLine = 32;
  const size_t sharedBytes = allowMostSharedMemory(permuteKernel);
  const uint32_t lines = ring.dimension / kLine;
  const uint32_t mostLines = sharedBytes / (kLine * sizeof(Word));
  const uint32_t parts = (lines + mostLines - 1) / mostLines;
  PermuteJob job{ring.primes, ring.dimension, (lines + parts - 1) / parts * kLine, {}, {}};
  std::copy(polys.begin(), polys.end(), job.polys);
  std::copy(galois.begin(), galois.end(), job.galois);
  permuteKernel<<<dim3(parts, limbs, polys.size()), kThreads, job.partWords * sizeof(Word),
                  queue.stream>>>(job);
  check(cudaGetLastError(), "start an automorphism");
}

} // namespace ringsmith::gpu
