// Many weighted sums of the same polynomials, on the tensor cores.
//
// A word x is four bytes x_j, so w x = sum of (256^j w mod q) x_j. Byte i of those four multiples
// is a word of *plane* i, which meets x just as it lies in memory. An output is then the sum of its
// four planes' sums times 256^i.
//
// A warp takes 32 outputs at 32 places of a limb. A step takes 8 inputs, and a tile two steps.
// While a block multiplies one tile, it makes the planes of the next, and later ones are on their
// way.
#include "runtime/device/cuda/SharedMemory.h"
#include "runtime/ring/cuda/Kernels.h"
#include "runtime/ring/cuda/TensorCore.cuh"

#include <cuda_pipeline_primitives.h>

namespace ringsmith::gpu {
namespace {

constexpr uint32_t kWarpWords = 32;
constexpr uint32_t kWarpsAcross = 4;
/// A group is 8 outputs, whose planes are the rows of two products.
constexpr uint32_t kWarpGroups = 4;
constexpr uint32_t kBlockGroups = 8;
constexpr uint32_t kBlockOutputs = 8 * kBlockGroups;
constexpr uint32_t kThreads = 32 * kBlockGroups;
static_assert(kWarpsAcross * kBlockGroups / kWarpGroups == kThreads / 32);
constexpr uint32_t kTileSteps = 2;
constexpr uint32_t kTileInputs = 8 * kTileSteps;
/// A plane's sum has room for a residue and the bytes' products of so many inputs.
constexpr uint32_t kMostInputs = 8192;

constexpr uint32_t kStages = 5;

struct Shared {
  /// The left operands, for planes 0 and 1 and for planes 2 and 3.
  uint4 planes[2][kTileSteps][kBlockGroups][2][32];
  /// The padding puts four inputs into different banks.
  Word inputs[kStages][kTileInputs][kWarpsAcross * kWarpWords + 8];
  Word weights[kStages][2 * kTileSteps][kThreads];
};
static_assert(sizeof(Shared) <= 99 << 10, "consumer cards have no more");

/// `shifted` is floor(2^40 / q), as for Shoup's multiplication by 256.
__device__ __forceinline__ uint4 makePlanes(Word weight, Word q, Word shifted) {
  Word w[4] = {weight};
#pragma unroll
  for (int j = 1; j < 4; ++j)
    w[j] = (w[j - 1] << 8) - mulHigh(w[j - 1], shifted) * q;
  const Word low[] = {__byte_perm(w[0], w[1], 0x5140), __byte_perm(w[2], w[3], 0x5140)};
  const Word high[] = {__byte_perm(w[0], w[1], 0x7362), __byte_perm(w[2], w[3], 0x7362)};
  return {__byte_perm(low[0], low[1], 0x5410), __byte_perm(low[0], low[1], 0x7632),
          __byte_perm(high[0], high[1], 0x5410), __byte_perm(high[0], high[1], 0x7632)};
}

/// The sums of one output at a lane's 8 places, as [plane][place].
struct Sums {
  Word planes[4][8];

  /// Below 2^32 q, as each multiple of a weight is below 2q.
  __device__ __forceinline__ uint64_t join(uint32_t place) const {
    return planes[0][place] + (uint64_t{planes[1][place]} << 8) +
           (uint64_t{planes[2][place]} << 16) + (uint64_t{planes[3][place]} << 24);
  }

  /// Product k takes places 8k to 8k + 7 of the warp's, so a lane has two of each eight.
  __device__ __forceinline__ void add(uint32_t plane, uint4 lhs, const uint2 (&inputs)[4]) {
#pragma unroll
    for (uint32_t k = 0; k < 4; ++k)
      multiplyBytes(planes[plane][2 * k], planes[plane][2 * k + 1], planes[plane + 1][2 * k],
                    planes[plane + 1][2 * k + 1], lhs, inputs[k].x, inputs[k].y);
  }

  /// `square` is 2^64 modulo q.
  __device__ __forceinline__ void reduce(Modulus q, Word square) {
#pragma unroll
    for (uint32_t place = 0; place < 8; ++place) {
      planes[0][place] = montgomeryReduce(uint64_t{montgomeryReduce(join(place), q)} * square, q);
      planes[1][place] = planes[2][place] = planes[3][place] = 0;
    }
  }

  __device__ __forceinline__ void store(Word *to, Modulus q) const {
#pragma unroll
    for (uint32_t k = 0; k < 4; ++k)
      *reinterpret_cast<uint2 *>(to + 8 * k) = {montgomeryReduce(join(2 * k), q),
                                                montgomeryReduce(join(2 * k + 1), q)};
  }
};

__global__ void __launch_bounds__(kThreads)
    matrixKernel(DeviceRing ring, Word *arena, const uint32_t *rows, MatrixLaunch launch) {
  extern __shared__ Shared blocks[];
  Shared &shared = blocks[0];
  const uint32_t blocksDown = (launch.outputs + kBlockOutputs - 1) / kBlockOutputs;
  const uint32_t *row = rows + blockIdx.x / blocksDown * launch.rowLength();
  const uint32_t firstOutput = blockIdx.x % blocksDown * kBlockOutputs;
  const uint32_t warp = threadIdx.x / 32;
  const uint32_t lane = threadIdx.x % 32;
  const uint32_t firstGroup = warp / kWarpsAcross * kWarpGroups;
  const Modulus q = ring.primes[blockIdx.z];
  const auto shifted = static_cast<Word>((uint64_t{1} << 40) / q.value);
  Word *words =
      arena + size_t{blockIdx.z} * ring.unitWords + blockIdx.y * kWarpsAcross * kWarpWords;

  // Each warp makes the planes of one group. Past the last input, weights are 0.
  const Word *weights =
      launch.weights(row, min(firstOutput + 8 * warp + lane / 4, launch.outputs - 1), blockIdx.z);
  uint32_t offsets[kTileSteps];
  const auto loadOffsets = [&](uint32_t tile) {
#pragma unroll
    for (uint32_t step = 0; step < kTileSteps; ++step)
      offsets[step] = row[min(tile * kTileInputs + 8 * step + warp, launch.inputs - 1)];
  };
  const auto fetch = [&](uint32_t tile) {
    if (tile * kTileInputs < launch.inputs) {
#pragma unroll
      for (uint32_t step = 0; step < kTileSteps; ++step)
        __pipeline_memcpy_async(&shared.inputs[tile % kStages][8 * step + warp][4 * lane],
                                words + size_t{offsets[step]} * ring.unitWords + 4 * lane,
                                sizeof(uint4));
#pragma unroll
      for (uint32_t half = 0; half < 2 * kTileSteps; ++half) {
        Word &weight = shared.weights[tile % kStages][half][threadIdx.x];
        if (const uint32_t input = tile * kTileInputs + 4 * half + lane % 4; input < launch.inputs)
          __pipeline_memcpy_async(&weight, weights + input, sizeof(Word));
        else
          weight = 0;
      }
    }
    __pipeline_commit();
    loadOffsets(tile + 1);
  };
  const auto storePlanes = [&](uint32_t tile, uint32_t step) {
    const auto &own = shared.weights[tile % kStages];
    const uint4 first = makePlanes(own[2 * step][threadIdx.x], q.value, shifted);
    const uint4 second = makePlanes(own[2 * step + 1][threadIdx.x], q.value, shifted);
    shared.planes[tile % 2][step][warp][0][lane] = {first.x, first.y, second.x, second.y};
    shared.planes[tile % 2][step][warp][1][lane] = {first.z, first.w, second.z, second.w};
  };

  loadOffsets(0);
#pragma unroll
  for (uint32_t tile = 0; tile + 1 < kStages; ++tile)
    fetch(tile);
  __pipeline_wait_prior(kStages - 2);
#pragma unroll
  for (uint32_t step = 0; step < kTileSteps; ++step)
    storePlanes(0, step);
  Sums sums[kWarpGroups] = {};
  for (uint32_t tile = 0; tile * kTileInputs < launch.inputs; ++tile) {
    __pipeline_wait_prior(kStages - 3);
    __syncthreads();
    if (tile != 0 && tile % (kMostInputs / kTileInputs) == 0) {
      const auto square = static_cast<Word>(-uint64_t{q.value} % q.value);
#pragma unroll
      for (Sums &each : sums)
        each.reduce(q, square);
    }
#pragma unroll
    for (uint32_t step = 0; step < kTileSteps; ++step) {
      const auto *ofStep = &shared.inputs[tile % kStages][8 * step + lane % 4];
      uint2 inputs[4];
#pragma unroll
      for (uint32_t k = 0; k < 4; ++k) {
        const uint32_t place = warp % kWarpsAcross * kWarpWords + 8 * k + lane / 4;
        inputs[k] = {ofStep[0][place], ofStep[4][place]};
      }
#pragma unroll
      for (uint32_t k = 0; k < 2 * kWarpGroups; ++k)
        sums[k / 2].add(k % 2 * 2, shared.planes[tile % 2][step][firstGroup + k / 2][k % 2][lane],
                        inputs);
    }
#pragma unroll
    for (uint32_t step = 0; step < kTileSteps; ++step)
      storePlanes(tile + 1, step);
    fetch(tile + kStages - 1);
  }
  words += warp % kWarpsAcross * kWarpWords + lane % 4 * 2;
#pragma unroll
  for (uint32_t group = 0; group < kWarpGroups; ++group)
    if (const uint32_t output = firstOutput + 8 * (firstGroup + group) + lane / 4;
        output < launch.outputs)
      sums[group].store(words + size_t{row[launch.inputs + output]} * ring.unitWords, q);
}

} // namespace

void multiplyMatrix(const Queue &queue, const DeviceRing &ring, Word *arena, const uint32_t *rows,
                    const MatrixLaunch &launch) {
  allowMostSharedMemory(matrixKernel);
  // Blocks of outputs vary fastest, so that they find their inputs in the cache.
  const dim3 grid(launch.instances * ((launch.outputs + kBlockOutputs - 1) / kBlockOutputs),
                  ring.unitWords / kWarpsAcross / kWarpWords, launch.limbs);
  matrixKernel<<<grid, kThreads, sizeof(Shared), queue.stream>>>(ring, arena, rows, launch);
  check(cudaGetLastError(), "start a matrix product");
}

} // namespace ringsmith::gpu
