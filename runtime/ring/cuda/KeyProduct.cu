// The middle of a key switch. The digits' row pass, the products with the key and the sums' inverse
// row pass are one stage, so values in NTT form never leave the registers.
//
// The warps of a block take one row of four ciphertexts. If there are too few for that, a launch is
// *narrow*: they take different digits of one ciphertext, and then add up their sums.
#include "runtime/ring/cuda/ColumnPass.cuh"
#include "runtime/ring/cuda/LimbTables.cuh"

namespace ringsmith::gpu {
namespace {

/// Two rounds of the blocks that are resident at once.
constexpr size_t kNarrowBlocksPerMultiprocessor = 8;

/// sum + a b / 2^32 in [0, 2q), for a sum in that range, any word a, and b < q.
__device__ __forceinline__ Word addProduct(Word sum, Word a, Word b, LazyModulus lazy) {
  const Modulus q = lazy.prime;
  const uint64_t product = uint64_t{a} * b;
  const Word high = static_cast<Word>(product >> 32) + q.value;
  return reduceOnce(sum + high - mulHigh(static_cast<Word>(product) * q.inverse, q.value),
                    lazy.twice);
}

__device__ __forceinline__ void addKeyRow(RowRegisters &sum, const RowRegisters &digit,
                                          const Word *key, LazyModulus q) {
#pragma unroll
  for (int quad = 0; quad < 8; ++quad) {
    const uint4 words = __ldg(valuesAt(key, quad));
    const Word factors[] = {words.x, words.y, words.z, words.w};
#pragma unroll
    for (int i = 0; i < 4; ++i)
      sum[4 * quad + i] = addProduct(sum[4 * quad + i], digit[4 * quad + i], factors[i], q);
  }
}

__device__ __forceinline__ void storeTile(const RowRegisters &v, RowTile &tile) {
#pragma unroll
  for (int quad = 0; quad < 8; ++quad)
    reinterpret_cast<uint4 *>(tile.words[lane()])[quad] = pack(v, quad);
}

/// Values in [0, 2q).
__device__ __forceinline__ void addTile(RowRegisters &sum, const RowTile &tile, LazyModulus q) {
#pragma unroll
  for (int quad = 0; quad < 8; ++quad) {
    const uint4 words = reinterpret_cast<const uint4 *>(tile.words[lane()])[quad];
    const Word terms[] = {words.x, words.y, words.z, words.w};
#pragma unroll
    for (int i = 0; i < 4; ++i)
      sum[4 * quad + i] = reduceOnce(sum[4 * quad + i] + terms[i], q.twice);
  }
}

/// Multiplies a row in NTT order by a constant.
__device__ __forceinline__ void loadScaled(RowRegisters &v, const Word *row, ShoupFactor factor,
                                           LazyModulus q) {
#pragma unroll
  for (int quad = 0; quad < 8; ++quad)
    unpack(v, quad, __ldcs(valuesAt(row, quad)));
#pragma unroll
  for (Word &value : v)
    value = multiply(value, factor, q);
}

template <Transform Kind, bool IsNarrow>
struct KeyProductJob {
  static constexpr uint32_t kPolysInGroup = IsNarrow ? 1 : kGroupPolys;
  static constexpr int kStages = 3;
  /// A negacyclic job has more paths, which spill unless they get the registers of a fourth block.
  static constexpr bool kIsRoomy = Kind == Transform::Negacyclic && !IsNarrow;
  static constexpr int kBlocksPerMultiprocessor = kIsRoomy ? 3 : 4;
  static constexpr int kLagPercent = kIsRoomy ? 450 : 260;

  struct RowShared {
    RowTwiddles forward;
    RowTwiddles inverse;
    RowTile tiles[kGroupPolys];
  };
  union Shared {
    ColumnShared columns;
    RowShared rows;
  };

  DeviceRing ring;
  KeyProduct product;
  uint32_t count;
  KeyProductItem items[kMaxKeyProducts];

  /// The offset of a limb of polynomial `poly` among an item's, in NTT form.
  __device__ size_t limbOffset(uint32_t poly, uint32_t limb) const {
    return size_t{poly * product.basis.limbs() + limb} << ring.logSize;
  }

  __device__ __forceinline__ void liftRow(RowRegisters &sum, const Word *poly, uint32_t limb,
                                          uint32_t row, LazyModulus q) const {
    if (poly == nullptr || limb >= product.basis.chain) {
#pragma unroll
      for (Word &value : sum)
        value = 0;
      return;
    }
    loadScaled(sum, poly + limbOffset(0, limb) + row, product.lift[limb], q);
  }

  /// On its own limbs a digit is c2, whose values need no transform if it needs no folding.
  __device__ bool isOwnLimb(uint32_t item, uint32_t digit, uint32_t limb) const {
    return Kind == Transform::Negacyclic && items[item].squared != nullptr &&
           limb < product.basis.chain && limb - digit * product.digitLimbs < product.digitLimbs;
  }

  /// Leaves sum k in `first` of warp k. Before, even warps hold (0, 1) and odd ones (1, 0).
  __device__ __forceinline__ static void joinWarps(RowRegisters &first, const RowRegisters &second,
                                                   RowTile (&tiles)[kGroupPolys], LazyModulus q) {
    __syncwarp();
    storeTile(second, tiles[warp()]);
    __syncthreads();
    addTile(first, tiles[warp() ^ 1], q);
    if (warp() >= 2)
      storeTile(first, tiles[warp() ^ 1]);
    __syncthreads();
    if (warp() < 2)
      addTile(first, tiles[(warp() + 2) ^ 1], q);
  }

  __device__ __forceinline__ void runRows(const Task &task, const LimbTables &tables,
                                          RowShared &shared) const {
    const uint32_t block = blockOfPart<Kind>(task.index, ring.logSize - kRowLayers);
    const bool isTransformed = Kind == Transform::Negacyclic && product.isTransformed;
    if (!isTransformed)
      shared.forward.fetch(tables.forward, block);
    shared.inverse.fetch(tables.inverse, block);
    const LazyModulus q = tables.modulus;
    const uint32_t item = task.firstPoly + (IsNarrow ? 0 : warp());
    const uint32_t swapped = IsNarrow ? warp() % 2 : 0;
    const uint32_t row = task.index * kRowWords;
    RowRegisters first, second;
    if (item < count) {
      liftRow(first, IsNarrow && warp() < 2 ? nullptr : items[item].linear[swapped], task.limb, row,
              q);
      liftRow(second, IsNarrow ? nullptr : items[item].linear[1], task.limb, row, q);
    }
    __pipeline_wait_prior(0);
    task.awaitInput();
    if (item >= count)
      return;

    Word *sums = items[item].sums + limbOffset(0, task.limb) + row;
    const size_t keyPolyWords = size_t{product.keyBasis.limbs()} << ring.logSize;
    const Word *key =
        items[item].key + row +
        (size_t{product.basis.position(task.limb, product.keyBasis.chain)} << ring.logSize);
    RowTile &tile = shared.tiles[warp()];
#pragma unroll 1
    for (uint32_t j = IsNarrow ? warp() : 0; j < product.digits; j += IsNarrow ? kGroupPolys : 1) {
      RowRegisters digit;
      if (isTransformed) {
#pragma unroll
        for (int quad = 0; quad < 8; ++quad)
          unpack(digit, quad,
                 __ldg(valuesAt(items[item].digits + limbOffset(j, task.limb) + row, quad)));
      } else if (isOwnLimb(item, j, task.limb)) {
        loadScaled(digit, items[item].squared + limbOffset(0, task.limb) + row,
                   product.ownScale[task.limb], q);
      } else {
        loadWords(digit, sums + limbOffset(j, 0));
        forwardRow(digit, q, shared.forward, tile);
      }
      addKeyRow(first, digit, key + (2 * j + swapped) * keyPolyWords, q);
      addKeyRow(second, digit, key + (2 * j + 1 - swapped) * keyPolyWords, q);
    }
    if constexpr (IsNarrow)
      joinWarps(first, second, shared.tiles, q);
#pragma unroll 1 // One copy of the code, to spare the instruction cache.
    for (uint32_t k = IsNarrow ? warp() : 0; k < 2; k += IsNarrow ? 2 : 1) {
      inverseRow(first, q, shared.inverse, tile);
      storeWords(first, sums + limbOffset(k, 0));
#pragma unroll
      for (int e = 0; e < 32; ++e)
        first[e] = second[e];
    }
  }

  template <int Stage>
  __device__ __forceinline__ void run(const Task &task, Shared &shared) const {
    const LimbTables tables(ring, product.basis, task.limb);
    if constexpr (Stage == 1) {
      runRows(task, tables, shared.rows);
    } else {
      const uint32_t logBlocks = logColumnBlocks(ring.logSize);
      const uint32_t block = task.index & ((1U << logBlocks) - 1);
      const uint32_t item = task.firstPoly + (task.index >> logBlocks) % kPolysInGroup;
      const uint32_t poly = (task.index >> logBlocks) / kPolysInGroup;
      if (item >= count || (Stage == 0 && isOwnLimb(item, poly, task.limb)))
        return;
      const size_t offset = limbOffset(poly, task.limb);
      Word *limb = items[item].sums + offset;
      if constexpr (Stage == 0)
        forwardColumns<Kind>(items[item].digits + (offset >> (ring.logSize - ring.logUnit)), limb,
                             block, ring.logSize, tables, shared.columns);
      else
        inverseColumns<Kind>(task, limb, block, ring.logSize, tables, shared.columns);
    }
  }
};

template <Transform Kind, bool IsNarrow>
void launch(const Queue &queue, const DeviceRing &ring, std::span<const KeyProductItem> items,
            const KeyProduct &product) {
  KeyProductJob<Kind, IsNarrow> job{ring, product, static_cast<uint32_t>(items.size()), {}};
  std::copy(items.begin(), items.end(), job.items);
  const uint32_t columnBlocks = job.kPolysInGroup << logColumnBlocks(ring.logSize);
  launchPipeline(queue, job, product.basis.limbs(), job.count,
                 {product.isTransformed ? 0 : product.digits * columnBlocks,
                  1U << (ring.logSize - kRowLayers), 2 * columnBlocks});
}

} // namespace

void multiplyByKey(const Queue &queue, const DeviceRing &ring,
                   std::span<const KeyProductItem> items, const KeyProduct &product) {
  // A narrow launch takes more work in all, and less time for each block.
  const size_t narrowBlocks = items.size() * product.basis.limbs() << (ring.logSize - kRowLayers);
  const bool isNarrow = items.size() <= kGroupPolys / 2 ||
                        narrowBlocks <= kNarrowBlocksPerMultiprocessor * queue.multiprocessors;
  const auto chosen =
      ring.isNegacyclic()
          ? (isNarrow ? launch<Transform::Negacyclic, true> : launch<Transform::Negacyclic, false>)
          : (isNarrow ? launch<Transform::Padded, true> : launch<Transform::Padded, false>);
  chosen(queue, ring, items, product);
}

} // namespace ringsmith::gpu
