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

/// A lane's part of 16 columns of a limb. With a constant pitch, no address takes an instruction.
template <int Pitch>
struct ColumnTile {
  uint32_t offset;
  int rowsLeft; ///< From this lane's first. None, if its columns lie past the end.

  __device__ ColumnTile(const DevicePeriods &ring, uint32_t tile) {
    const uint32_t column = tile * kTileColumns + threadIdx.x % 32 / 4 * 2;
    const uint32_t row = threadIdx.x % 4 * 2;
    offset = row * Pitch + column;
    rowsLeft = column < ring.rowLength ? static_cast<int>(ring.rows - row) : 0;
  }

  __device__ __forceinline__ Quad load(const Word *limb, int step) const {
    const Word *words = limb + offset + 8 * step * Pitch;
    const uint2 first = 8 * step < rowsLeft ? *reinterpret_cast<const uint2 *>(words) : uint2{};
    const uint2 second =
        8 * step + 1 < rowsLeft ? *reinterpret_cast<const uint2 *>(words + Pitch) : uint2{};
    return {first.x, first.y, second.x, second.y};
  }

  /// Between them, the lanes reach both sectors of every row.
  template <int Steps>
  __device__ __forceinline__ void prefetch(const Word *limb) const {
    const int lane = threadIdx.x % 32;
#pragma unroll
    for (int step = 0; step < Steps; ++step) {
      const int row = 16 * step + lane / 4 % 2 + lane / 8 % 2 * 8;
      gpu::prefetch(limb + offset + max(min(row, rowsLeft - 1), 0) * Pitch);
    }
  }

  __device__ __forceinline__ void store(Word *limb, int step, Quad quad) const {
    Word *words = limb + offset + 8 * step * Pitch;
    if (8 * step < rowsLeft)
      *reinterpret_cast<uint2 *>(words) = {quad.x, quad.y};
    if (8 * step + 1 < rowsLeft)
      *reinterpret_cast<uint2 *>(words + Pitch) = {quad.z, quad.w};
  }
};

struct ColumnJob {
  DevicePeriods ring;
  const Word *matrices;
  Basis basis;
  bool adds;
  PolyMove polys[kMaxPolys];
};

template <int Steps, int Pitch>
__global__ void __launch_bounds__(32 * kColumnWarps<Steps>, Steps <= 7 ? 3 : 2)
    columnKernel(const __grid_constant__ ColumnJob job) {
  __shared__ alignas(16) Word matrix[hankelWords(Steps)];
  const uint32_t position = job.basis.position(blockIdx.z, job.ring.allChain);
  const ColumnTile<Pitch> tile(job.ring, blockIdx.x * kColumnWarps<Steps> + threadIdx.x / 32);
  const size_t start = size_t{blockIdx.z} * job.ring.unitWords;
  Word *to = job.polys[blockIdx.y].to + start;
  const Word *from = job.polys[blockIdx.y].from + start;
  tile.template prefetch<Steps>(from); // While the matrix loads.
  if (job.adds)
    tile.template prefetch<Steps>(to);
  loadMatrices<hankelWords(Steps)>(job.matrices + position * hankelWords(Steps), matrix);
  const PlaneModulus q{job.ring.planePrimes[position]};
  __syncthreads();
  multiplyByHankel<HankelShape{Steps, Steps <= 7 ? 7 : 5, Steps <= 9}>(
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

/// sum + value * key / 2^32, all in [0, 2q). Montgomery's reduction by an addition takes one
/// instruction, given -1 / q.
__device__ __forceinline__ Quad addKeyProduct(Quad sum, Quad value, Quad key, Word q,
                                              Word negatedInverse) {
  const Quad product = mapQuads(value, key, [&](Word a, Word b) {
    const uint64_t wide = uint64_t{a} * b;
    return static_cast<Word>((wide + uint64_t{static_cast<Word>(wide) * negatedInverse} * q) >> 32);
  });
  return mapQuads(sum, product, [&](Word a, Word b) { return reduceOnce(a + b, 2 * q); });
}

/// The digits never reach memory in NTT form, nor do the sums. Limbs vary slowest in the grid,
/// so that the ciphertexts find the key in the cache.
template <int Steps, int Pitch>
__global__ void __launch_bounds__(32 * kColumnWarps<Steps>, Steps <= 7 ? 3 : 2)
    periodKeyKernel(const __grid_constant__ PeriodKeyJob job) {
  extern __shared__ uint4 keyMemory[];
  auto &stage = *reinterpret_cast<KeyStage<Steps> *>(keyMemory);
  const KeyProduct &product = job.product;
  const PeriodKeyItem &item = job.items[blockIdx.y];
  const uint32_t limb = blockIdx.z;
  const uint32_t position = product.basis.position(limb, job.ring.allChain);
  for (int direction = 0; direction < 2; ++direction)
    loadMatrices<hankelWords(Steps)>(job.ring.columnMatrices[direction] +
                                         position * hankelWords(Steps),
                                     stage.matrices[direction]);
  const PlaneModulus q{job.ring.planePrimes[position]};
  const Word negatedInverse = 0 - job.ring.primes[position].inverse;
  const ColumnTile<Pitch> tile(job.ring, blockIdx.x * kColumnWarps<Steps> + threadIdx.x / 32);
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
  Word *digits = item.digits + limb * unit;
  const auto prefetchDigit = [&](uint32_t from) {
    if (const uint32_t j = from + (from == own ? 1 : 0); j < product.digits)
      tile.template prefetch<Steps>(digits + j * polyWords);
  };
  prefetchDigit(0);
  if (hasOwn) {
    for (const Word *poly : item.products)
      tile.template prefetch<Steps>(poly + limb * unit);
    const ShoupFactor lift = product.lift[limb];
    const ShoupFactor ownScale = product.ownScale[limb];
#pragma unroll(Steps <= 9 ? Steps : 5)
    for (int step = 0; step < 2 * Steps; ++step) {
      const Quad digit = scaled(tile.load(item.products[2] + limb * unit, step), ownScale);
#pragma unroll
      for (int k = 0; k < 2; ++k)
        stage.sum(k, step) =
            addKeyProduct(scaled(tile.load(item.products[k] + limb * unit, step), lift), digit,
                          tile.load(key + (2 * own + k) * keyWords, step), q.value, negatedInverse);
    }
  } else {
    for (int step = 0; step < 2 * Steps; ++step)
      stage.sum(0, step) = stage.sum(1, step) = {};
  }
  __syncthreads();

#pragma unroll 1
  for (uint32_t j = 0; j < product.digits; ++j)
    if (j != own) {
      prefetchDigit(j + 1);
      const Word *halves = key + 2 * j * keyWords;
      multiplyByHankel<HankelShape{Steps, 4, Steps <= 9}>(
          stage.matrices[0], q, [&](int step) { return tile.load(digits + j * polyWords, step); },
          [&](int step) {
            return std::array{tile.load(halves, step), tile.load(halves + keyWords, step)};
          },
          [&](int step, Quad value, const std::array<Quad, 2> &keys) {
#pragma unroll
            for (int k = 0; k < 2; ++k)
              stage.sum(k, step) =
                  addKeyProduct(stage.sum(k, step), value, keys[k], q.value, negatedInverse);
          });
    }

#pragma unroll 1
  for (int k = 0; k < 2; ++k)
    if (limb < job.keptLimbs) {
      const ShoupFactor scale = job.keptScale[limb];
      for (int step = 0; step < 2 * Steps; ++step)
        tile.store(item.kept[k] + limb * unit, step, q.settle(scaled(stage.sum(k, step), scale)));
    } else {
      multiplyByHankel<HankelShape{Steps, 5, false}>(
          stage.matrices[1], q, [&](int step) { return stage.sum(k, step); },
          [&](int step, Quad y) { tile.store(digits + k * polyWords, step, q.settle(y)); });
    }
}

/// Calls `launch` with the ring's steps and pitch, and the blocks that cover a limb.
template <int Steps = 1, typename Launch>
void withShape(const DevicePeriods &ring, const Launch &launch) {
  constexpr int kNext = halfSteps(16 * Steps + 1);
  if constexpr (kNext != Steps) {
    if (halfSteps(ring.rows) != Steps)
      return withShape<kNext>(ring, launch);
  }
  constexpr uint32_t kColumns = kColumnWarps<Steps> * kTileColumns;
  const uint32_t blocks = (ring.rowLength + kColumns - 1) / kColumns;
  if constexpr (Steps == 1) {
    if (ring.rowLength == kToyRowLength)
      return launch.template operator()<Steps, Ring::alignRow(kToyRowLength)>(blocks);
  }
  launch.template operator()<Steps, Ring::alignRow(kRowLength)>(blocks);
}

} // namespace

void transformColumns(const Queue &queue, const DevicePeriods &ring, Direction direction,
                      std::span<const PolyMove> polys, Basis basis, bool adds) {
  ColumnJob job{
      ring, ring.columnMatrices[direction == Direction::Forward ? 0 : 1], basis, adds, {}};
  std::copy(polys.begin(), polys.end(), job.polys);
  withShape(ring, [&]<int Steps, int Pitch>(uint32_t blocks) {
    columnKernel<Steps, Pitch>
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
  withShape(ring, [&]<int Steps, int Pitch>(uint32_t blocks) {
    constexpr int kBytes = sizeof(KeyStage<Steps>);
    check(cudaFuncSetAttribute(periodKeyKernel<Steps, Pitch>,
                               cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes),
          "give a key's product its shared memory");
    periodKeyKernel<Steps, Pitch><<<dim3(blocks, items.size(), product.basis.limbs()),
                                    32 * kColumnWarps<Steps>, kBytes, queue.stream>>>(job);
  });
  check(cudaGetLastError(), "start a key's product");
}

} // namespace ringsmith::gpu
