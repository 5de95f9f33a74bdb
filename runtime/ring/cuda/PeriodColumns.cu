// The pass along the columns of a decomposition ring, alone and around a key's product. A warp
// takes 16 columns of one limb, straight from memory, and waits for no other.
#include "runtime/device/cuda/Check.h"
#include "runtime/ring/cuda/HankelProduct.cuh"

namespace ringsmith::gpu {
namespace {

constexpr uint32_t kTileColumns = 16;

/// As many as the registers and, with a key's sums, the shared memory of any card allow.
template <int Steps>
constexpr uint32_t kColumnWarps = Steps <= 9 ? 4 : 2;

/// A lane's part of 16 columns of a limb.
struct ColumnTile {
  uint32_t offset;
  uint32_t pitch;
  int rowsLeft; ///< From this lane's first. None, if its columns lie past the end.

  __device__ ColumnTile(const DevicePeriods &ring, uint32_t tile) : pitch(ring.rowWords) {
    const uint32_t column = tile * kTileColumns + threadIdx.x % 32 / 4 * 2;
    const uint32_t row = threadIdx.x % 4 * 2;
    offset = row * pitch + column;
    rowsLeft = column < ring.rowLength ? static_cast<int>(ring.rows - row) : 0;
  }

  __device__ __forceinline__ Quad load(const Word *limb, int step) const {
    const Word *words = limb + offset + 8 * step * pitch;
    const uint2 first = 8 * step < rowsLeft ? *reinterpret_cast<const uint2 *>(words) : uint2{};
    const uint2 second =
        8 * step + 1 < rowsLeft ? *reinterpret_cast<const uint2 *>(words + pitch) : uint2{};
    return {first.x, first.y, second.x, second.y};
  }

  __device__ __forceinline__ void store(Word *limb, int step, Quad quad) const {
    Word *words = limb + offset + 8 * step * pitch;
    if (8 * step < rowsLeft)
      *reinterpret_cast<uint2 *>(words) = {quad.x, quad.y};
    if (8 * step + 1 < rowsLeft)
      *reinterpret_cast<uint2 *>(words + pitch) = {quad.z, quad.w};
  }
};

struct ColumnJob {
  DevicePeriods ring;
  const Word *matrices;
  Basis basis;
  bool adds;
  PolyMove polys[kMaxPolys];
};

template <int Steps>
__global__ void __launch_bounds__(32 * kColumnWarps<Steps>, Steps <= 7 ? 4 : 2)
    columnKernel(const __grid_constant__ ColumnJob job) {
  __shared__ alignas(16) Word matrix[hankelWords(Steps)];
  const uint32_t position = job.basis.position(blockIdx.z, job.ring.allChain);
  loadMatrices<hankelWords(Steps)>(job.matrices + position * hankelWords(Steps), matrix);
  const AddingModulus q(job.ring.primes[position]);
  const ColumnTile tile(job.ring, blockIdx.x * kColumnWarps<Steps> + threadIdx.x / 32);
  const size_t start = size_t{blockIdx.z} * job.ring.unitWords;
  const Word *from = job.polys[blockIdx.y].from + start;
  Word *to = job.polys[blockIdx.y].to + start;
  __syncthreads();
  multiplyByHankel<Steps>(
      matrix, q, [&](int step) { return tile.load(from, step); },
      [&](int step, Quad y) {
        y = q.settle(y);
        if (job.adds)
          y = mapQuads(y, tile.load(to, step),
                       [&](Word a, Word b) { return addMod(a, b, q.value); });
        tile.store(to, step, y);
      });
}

struct PeriodKeyJob {
  DevicePeriods ring;
  KeyProduct product;
  const Word *key;
  const ShoupFactor *keptScale;
  uint32_t keptLimbs;
  PeriodKeyItem items[kMaxKeyProducts];
};

template <int Steps>
struct KeyStage {
  Word matrices[2][hankelWords(Steps)];
  Quad sums[kColumnWarps<Steps>][2][2 * Steps][32]; ///< In [0, 2q). Each is one lane's alone.

  __device__ __forceinline__ Quad &sum(int k, int step) {
    return sums[threadIdx.x / 32][k][step][threadIdx.x % 32];
  }
};

/// sum + value * key / 2^32, for a value below 3q.
__device__ __forceinline__ Quad addKeyProduct(Quad sum, Quad value, Quad key, AddingModulus q) {
  const Quad product =
      mapQuads(value, key, [&](Word a, Word b) { return q.reduce(uint64_t{a} * b); });
  return mapQuads(sum, product, [&](Word a, Word b) { return reduceOnce(a + b, 2 * q.value); });
}

/// The digits never reach memory in NTT form, nor do the sums. Ciphertexts vary fastest in the
/// grid, so that they find the key in the cache.
template <int Steps>
__global__ void __launch_bounds__(32 * kColumnWarps<Steps>, Steps <= 7 ? 3 : 2)
    periodKeyKernel(const __grid_constant__ PeriodKeyJob job) {
  extern __shared__ uint4 keyMemory[];
  auto &stage = *reinterpret_cast<KeyStage<Steps> *>(keyMemory);
  const KeyProduct &product = job.product;
  const PeriodKeyItem &item = job.items[blockIdx.x];
  const uint32_t limb = blockIdx.z;
  const uint32_t position = product.basis.position(limb, job.ring.allChain);
  for (int direction = 0; direction < 2; ++direction)
    loadMatrices<hankelWords(Steps)>(job.ring.columnMatrices[direction] +
                                         position * hankelWords(Steps),
                                     stage.matrices[direction]);
  const AddingModulus q(job.ring.primes[position]);
  const ColumnTile tile(job.ring, blockIdx.y * kColumnWarps<Steps> + threadIdx.x / 32);
  const size_t unit = job.ring.unitWords;
  const size_t polyWords = product.basis.limbs() * unit;
  const size_t keyWords = product.keyBasis.limbs() * unit;
  const Word *key = job.key + product.basis.position(limb, product.keyBasis.chain) * unit;
  const auto scaled = [&](Quad quad, ShoupFactor factor) {
    return mapQuad(quad, [&](Word x) { return mulModLazy(x, factor, q.value); });
  };

  // On its own limbs a digit is c2, which is in NTT form already.
  const bool hasOwn = item.products[2] != nullptr && limb < product.basis.chain;
  const uint32_t own = hasOwn ? limb / product.digitLimbs : product.digits;
  if (hasOwn) {
    const ShoupFactor lift = product.lift[limb];
    const ShoupFactor ownScale = product.ownScale[limb];
#pragma unroll(Steps <= 9 ? Steps : 5)
    for (int step = 0; step < 2 * Steps; ++step) {
      const Quad digit = scaled(tile.load(item.products[2] + limb * unit, step), ownScale);
#pragma unroll
      for (int k = 0; k < 2; ++k)
        stage.sum(k, step) =
            addKeyProduct(scaled(tile.load(item.products[k] + limb * unit, step), lift), digit,
                          tile.load(key + (2 * own + k) * keyWords, step), q);
    }
  } else {
    for (int step = 0; step < 2 * Steps; ++step)
      stage.sum(0, step) = stage.sum(1, step) = {};
  }
  __syncthreads();

  Word *digits = item.digits + limb * unit;
#pragma unroll 1
  for (uint32_t j = 0; j < product.digits; ++j)
    if (j != own)
      multiplyByHankel<Steps>(
          stage.matrices[0], q, [&](int step) { return tile.load(digits + j * polyWords, step); },
          [&](int step, Quad value) {
#pragma unroll
            for (int k = 0; k < 2; ++k)
              stage.sum(k, step) = addKeyProduct(stage.sum(k, step), value,
                                                 tile.load(key + (2 * j + k) * keyWords, step), q);
          });

#pragma unroll 1
  for (int k = 0; k < 2; ++k)
    if (limb < job.keptLimbs) {
      const ShoupFactor scale = job.keptScale[limb];
      for (int step = 0; step < 2 * Steps; ++step)
        tile.store(item.kept[k] + limb * unit, step, q.settle(scaled(stage.sum(k, step), scale)));
    } else {
      multiplyByHankel<Steps>(
          stage.matrices[1], q, [&](int step) { return stage.sum(k, step); },
          [&](int step, Quad y) { tile.store(digits + k * polyWords, step, q.settle(y)); });
    }
}

/// Calls `launch` with the ring's steps as a type, and the blocks that cover a limb.
template <int Steps = 1, typename Launch>
void withSteps(const DevicePeriods &ring, const Launch &launch) {
  constexpr int kNext = halfSteps(16 * Steps + 1);
  if constexpr (kNext != Steps) {
    if (halfSteps(ring.rows) != Steps)
      return withSteps<kNext>(ring, launch);
  }
  constexpr uint32_t kColumns = kColumnWarps<Steps> * kTileColumns;
  launch(std::integral_constant<int, Steps>(), (ring.rowLength + kColumns - 1) / kColumns);
}

} // namespace

void transformColumns(const Queue &queue, const DevicePeriods &ring, Direction direction,
                      std::span<const PolyMove> polys, Basis basis, bool adds) {
  ColumnJob job{
      ring, ring.columnMatrices[direction == Direction::Forward ? 0 : 1], basis, adds, {}};
  std::copy(polys.begin(), polys.end(), job.polys);
  withSteps(ring, [&]<int Steps>(std::integral_constant<int, Steps>, uint32_t blocks) {
    columnKernel<Steps>
        <<<dim3(blocks, polys.size(), basis.limbs()), 32 * kColumnWarps<Steps>, 0, queue.stream>>>(
            job);
  });
  check(cudaGetLastError(), "start a transform");
}

void multiplyByKey(const Queue &queue, const DevicePeriods &ring,
                   std::span<const PeriodKeyItem> items, const Word *key, const KeyProduct &product,
                   uint32_t keptLimbs, const ShoupFactor *keptScale) {
  PeriodKeyJob job{ring, product, key, keptScale, keptLimbs, {}};
  std::copy(items.begin(), items.end(), job.items);
  withSteps(ring, [&]<int Steps>(std::integral_constant<int, Steps>, uint32_t blocks) {
    constexpr int kBytes = sizeof(KeyStage<Steps>);
    check(cudaFuncSetAttribute(periodKeyKernel<Steps>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               kBytes),
          "give a key's product its shared memory");
    periodKeyKernel<Steps><<<dim3(items.size(), blocks, product.basis.limbs()),
                             32 * kColumnWarps<Steps>, kBytes, queue.stream>>>(job);
  });
  check(cudaGetLastError(), "start a key's product");
}

} // namespace ringsmith::gpu
