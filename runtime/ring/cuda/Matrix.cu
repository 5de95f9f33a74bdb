// Many weighted sums of the same polynomials. A thread keeps the sums of a few outputs in 64 bits,
// while the block's weights pass through shared memory.
#include "runtime/device/cuda/Check.h"
#include "runtime/ring/cuda/Kernels.h"

namespace ringsmith::gpu {
namespace {

constexpr uint32_t kThreads = 128;
constexpr uint32_t kOutputs = 8;
constexpr uint32_t kWordsPerThread = 2;
constexpr uint32_t kTileInputs = 64;
/// See `reduceHigh`.
constexpr uint32_t kTermsPerReduction = 4;

struct Tile {
  alignas(16) Word weights[kTileInputs][kOutputs];
  uint32_t offsets[kTileInputs];

  /// Past the last input or output, weights are 0.
  __device__ void load(const MatrixLaunch &launch, const uint32_t *row, uint32_t firstInput,
                       uint32_t firstOutput) {
    for (uint32_t i = threadIdx.x; i < kTileInputs * kOutputs; i += kThreads) {
      const uint32_t input = firstInput + i % kTileInputs;
      const uint32_t output = firstOutput + i / kTileInputs;
      weights[i % kTileInputs][i / kTileInputs] =
          input < launch.inputs && output < launch.outputs
              ? launch.weight(row, output, input, blockIdx.z)
              : 0;
    }
    if (threadIdx.x < kTileInputs)
      offsets[threadIdx.x] = row[min(firstInput + threadIdx.x, launch.inputs - 1)];
  }
};

__global__ void __launch_bounds__(kThreads)
    matrixKernel(DeviceRing ring, Word *arena, const uint32_t *rows, MatrixLaunch launch) {
  __shared__ Tile tile;
  const uint32_t groups = (launch.outputs + kOutputs - 1) / kOutputs;
  const uint32_t *row = rows + blockIdx.x / groups * launch.rowLength();
  const uint32_t firstOutput = blockIdx.x % groups * kOutputs;
  const Modulus q = ring.primes[blockIdx.z];
  Word *words = arena + size_t{blockIdx.z} * ring.unitWords +
                (blockIdx.y * kThreads + threadIdx.x) * kWordsPerThread;

  uint64_t sums[kOutputs][kWordsPerThread] = {};
  for (uint32_t first = 0; first < launch.inputs; first += kTileInputs) {
    __syncthreads();
    tile.load(launch, row, first, firstOutput);
    __syncthreads();
#pragma unroll 2
    for (uint32_t at = 0; at < min(kTileInputs, launch.inputs - first); at += kTermsPerReduction) {
#pragma unroll
      for (uint32_t i = 0; i < kTermsPerReduction; ++i) {
        const uint2 x = __ldg(
            reinterpret_cast<const uint2 *>(words + size_t{tile.offsets[at + i]} * ring.unitWords));
#pragma unroll
        for (uint32_t k = 0; k < kOutputs; ++k) {
          sums[k][0] += uint64_t{x.x} * tile.weights[at + i][k];
          sums[k][1] += uint64_t{x.y} * tile.weights[at + i][k];
        }
      }
#pragma unroll
      for (auto &pair : sums)
        pair[0] = reduceHigh(pair[0], q.value), pair[1] = reduceHigh(pair[1], q.value);
    }
  }
#pragma unroll
  for (uint32_t k = 0; k < kOutputs; ++k)
    if (firstOutput + k < launch.outputs)
      *reinterpret_cast<uint2 *>(words + size_t{row[launch.inputs + firstOutput + k]} *
                                             ring.unitWords) = {montgomeryReduce(sums[k][0], q),
                                                                montgomeryReduce(sums[k][1], q)};
}

} // namespace

void multiplyMatrix(const Queue &queue, const DeviceRing &ring, Word *arena, const uint32_t *rows,
                    const MatrixLaunch &launch) {
  // Groups of outputs vary fastest, so that they find their inputs in the cache.
  const dim3 grid(launch.instances * ((launch.outputs + kOutputs - 1) / kOutputs),
                  ring.unitWords / kThreads / kWordsPerThread, launch.limbs);
  matrixKernel<<<grid, kThreads, 0, queue.stream>>>(ring, arena, rows, launch);
  check(cudaGetLastError(), "start a matrix product");
}

} // namespace ringsmith::gpu
