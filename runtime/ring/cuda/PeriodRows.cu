// The pass along the rows of a decomposition ring. A block takes 16 rows at a time, which may be of
// different polynomials. Each warp splits two of them into the operands of SixBlocks.h, takes one
// of the products for all 16, and joins its two again.
#include "runtime/device/cuda/Check.h"
#include "runtime/ring/cuda/HankelProduct.cuh"
#include "runtime/ring/periods/SixBlocks.h"

namespace ringsmith::gpu {
namespace {

using periods::kBlockProducts;
using periods::kBlocks;

constexpr uint32_t kRowThreads = 32 * kBlockProducts;
constexpr uint32_t kTileRows = 16;
constexpr uint32_t kMostTiles = 16;

struct RowJob {
  const PlanePrime *primes;
  const Word *matrices;
  PassLimbs limbs;
  uint32_t allChain;
  uint32_t unitWords;
  uint32_t rows;
  uint32_t fromPitch;
  uint32_t toPitch;
  uint32_t count;
  PolyMove polys[kMaxPolys];
};

/// The rows of one limb, of all the polynomials and digits that have it.
struct RowList {
  const RowJob &job;
  uint32_t limb;
  uint32_t skipped; ///< The digit that leaves it out, if any does.
  uint32_t digits;

  __device__ RowList(const RowJob &job, uint32_t limb)
      : job(job), limb(limb),
        skipped(job.limbs.ownLimbs != 0 && limb < job.limbs.basis.chain ? limb / job.limbs.ownLimbs
                                                                        : job.limbs.digits),
        digits(job.limbs.digits - (skipped < job.limbs.digits ? 1 : 0)) {}

  __device__ uint32_t size() const { return job.count * digits * job.rows; }

  /// Past the end, it is the last row again, which is then written twice with the same words.
  __device__ PolyMove operator[](uint32_t index) const {
    index = min(index, size() - 1);
    const uint32_t row = index % job.rows;
    const uint32_t digit = index / job.rows % digits;
    const PolyMove poly = job.polys[index / job.rows / digits];
    const size_t start =
        size_t{(digit + (digit >= skipped ? 1 : 0)) * job.limbs.basis.limbs() + limb} *
        job.unitWords;
    return {poly.from + start + row * job.fromPitch, poly.to + start + row * job.toPitch};
  }
};

/// Addresses stay out of shared memory, so that no secret can be mistaken for one.
template <typename Pointer>
__device__ __forceinline__ Pointer fromLane(Pointer own, uint32_t lane) {
  const auto shared =
      reinterpret_cast<Pointer>(__shfl_sync(~0U, reinterpret_cast<uintptr_t>(own), lane));
  __builtin_assume(__isGlobal(shared));
  return shared;
}

/// `Block` is a sixth of a row.
template <uint32_t Block>
struct RowStage {
  static constexpr int kSteps = halfSteps(Block);
  static constexpr uint32_t kPasses = (16 * kSteps + 31) / 32;

  Word matrices[kBlockProducts][hankelWords(kSteps)];
  /// Odd steps swap neighbouring pairs of rows, so that splitting meets no conflict of banks.
  Quad operands[kBlockProducts][2 * kSteps][32];

  __device__ __forceinline__ Quad &ofLane(uint32_t product, uint32_t step) {
    return operands[product][step][threadIdx.x % 32 ^ step % 2 * 4];
  }
  /// Word `column` of this warp's two rows.
  __device__ __forceinline__ uint2 &ofRows(uint32_t product, uint32_t column) {
    const uint32_t step = column / 8;
    return reinterpret_cast<uint2 *>(
        operands[product][step])[(threadIdx.x / 32 ^ step % 2) * 8 + column % 8];
  }

  __device__ __forceinline__ void split(const Word *const (&rows)[2], Word q) {
    Word x[kPasses][2][kBlocks] = {};
#pragma unroll
    for (uint32_t pass = 0; pass < kPasses; ++pass)
      if (const uint32_t column = 32 * pass + threadIdx.x % 32; column < Block) {
#pragma unroll
        for (uint32_t k = 0; k < 2 * kBlocks; ++k)
          x[pass][k / kBlocks][k % kBlocks] =
              __ldg(rows[k / kBlocks] + threadIdx.x % 32 + (k % kBlocks * Block + 32 * pass));
      }
#pragma unroll
    for (uint32_t pass = 0; pass < kPasses; ++pass)
      if (const uint32_t column = 32 * pass + threadIdx.x % 32; column < 16 * kSteps) {
        Word split[2][kBlockProducts];
        const auto reduce = [q](Word sum) { return reduceOnce(sum, q); };
        periods::splitBlocks(x[pass][0], split[0], q, reduce);
        periods::splitBlocks(x[pass][1], split[1], q, reduce);
#pragma unroll
        for (uint32_t k = 0; k < kBlockProducts; ++k)
          ofRows(k, column) = {split[0][k], split[1][k]};
      }
  }

  __device__ __forceinline__ void join(Word *const (&rows)[2], Word q) {
#pragma unroll
    for (uint32_t pass = 0; pass < kPasses; ++pass)
      if (const uint32_t column = 32 * pass + threadIdx.x % 32; column < Block) {
        Word products[2][kBlockProducts];
#pragma unroll
        for (uint32_t k = 0; k < kBlockProducts; ++k) {
          const uint2 pair = ofRows(k, column);
          products[0][k] = pair.x, products[1][k] = pair.y;
        }
#pragma unroll
        for (uint32_t row = 0; row < 2; ++row) {
          Word y[kBlocks];
          periods::joinBlocks(products[row], y, q, [q](Word sum) { return reduceOnce(sum, q); });
#pragma unroll
          for (uint32_t k = 0; k < kBlocks; ++k)
            (rows[row] + threadIdx.x % 32)[k * Block + 32 * pass] = y[k];
        }
      }
  }
};

template <uint32_t Block>
__global__ void __launch_bounds__(kRowThreads, 2) rowKernel(const __grid_constant__ RowJob job) {
  using Stage = RowStage<Block>;
  extern __shared__ uint4 rowMemory[];
  Stage &stage = *reinterpret_cast<Stage *>(rowMemory);
  const RowList list(job, job.limbs.first + blockIdx.y);
  if (blockIdx.x * kTileRows >= list.size())
    return;
  const uint32_t position = job.limbs.basis.position(list.limb, job.allChain);
  const PlaneModulus q{job.primes[position]};
  constexpr uint32_t kMatrixWords = sizeof(stage.matrices) / sizeof(Word);
  loadMatrices<kMatrixWords>(job.matrices + position * kMatrixWords, stage.matrices[0]);

  // Each lane finds one row that the warp will take, in this tile or a later one.
  const uint32_t warp = threadIdx.x / 32;
  const uint32_t lane = threadIdx.x % 32;
  static_assert(2 * kMostTiles == 32);
  const PolyMove own = list[(blockIdx.x + lane / 2 * gridDim.x) * kTileRows + 2 * warp + lane % 2];
  const uint32_t tiles = ((list.size() - 1) / kTileRows - blockIdx.x) / gridDim.x + 1;
  for (uint32_t tile = 0; tile < tiles; ++tile) {
    stage.split({fromLane(own.from, 2 * tile), fromLane(own.from, 2 * tile + 1)}, q.value);
    for (uint32_t next = 2; next < 4; ++next)
      if (const Word *row = fromLane(own.from, 2 * tile + next);
          tile + 1 < tiles && 32 * lane < kBlocks * Block + 31)
        prefetch(row + min(32 * lane, kBlocks * Block - 1));
    __syncthreads();
    multiplyByHankel<HankelShape{Stage::kSteps, 4, false}>(
        stage.matrices[warp], q, [&](int step) { return stage.ofLane(warp, step); },
        [&](int step, Quad y) { stage.ofLane(warp, step) = q.settle(y); });
    __syncthreads();
    stage.join({fromLane(own.to, 2 * tile), fromLane(own.to, 2 * tile + 1)}, q.value);
  }
}

template <uint32_t Block>
void launchRows(const Queue &queue, const RowJob &job) {
  // A block's first tile waits for its matrices, so it takes several if there are enough to go
  // round.
  constexpr uint32_t kLeastBlocksOfEach = 8;
  const uint32_t limbs = job.limbs.basis.limbs() - job.limbs.first;
  const uint32_t tiles = (job.count * job.limbs.digits * job.rows + kTileRows - 1) / kTileRows;
  const uint32_t each =
      std::clamp(tiles * limbs / (kLeastBlocksOfEach * queue.multiprocessors), 1U, kMostTiles);
  constexpr int kBytes = sizeof(RowStage<Block>);
  check(cudaFuncSetAttribute(rowKernel<Block>, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes),
        "give a transform its shared memory");
  rowKernel<Block>
      <<<dim3((tiles + each - 1) / each, limbs), kRowThreads, kBytes, queue.stream>>>(job);
}

} // namespace

void transformRows(const Queue &queue, const DevicePeriods &ring, Direction direction,
                   std::span<const PolyMove> polys, const PassLimbs &limbs) {
  const bool isForward = direction == Direction::Forward;
  RowJob job{ring.planePrimes,
             ring.rowMatrices[isForward ? 0 : 1],
             limbs,
             ring.allChain,
             ring.unitWords,
             ring.rows,
             isForward ? ring.rowLength : ring.rowWords,
             isForward ? ring.rowWords : ring.rowLength,
             static_cast<uint32_t>(polys.size()),
             {}};
  std::copy(polys.begin(), polys.end(), job.polys);
  (ring.rowLength == kRowLength ? launchRows<kRowLength / kBlocks>
                                : launchRows<kToyRowLength / kBlocks>)(queue, job);
  check(cudaGetLastError(), "start a transform");
}

} // namespace ringsmith::gpu
