// Forward and inverse NTTs, each a column pass and a row pass in one launch.
#include "runtime/ring/cuda/ColumnPass.cuh"
#include "runtime/ring/cuda/LimbTables.cuh"

namespace ringsmith::gpu {
namespace {

struct RowShared {
  RowTwiddles twiddles;
  RowTile tiles[kGroupPolys];
};

struct TransformJob {
  static constexpr int kStages = 2;
  static constexpr uint32_t kPolysInGroup = kGroupPolys;
  static constexpr int kBlocksPerMultiprocessor = 6;
  static constexpr int kLagPercent = 120;

  union Shared {
    ColumnShared columns;
    RowShared rows;
  };

  DeviceRing ring;
  Basis basis;
  uint32_t count;
  PolyMove polys[kMaxPolys];

  TransformJob(const DeviceRing &ring, Basis basis, std::span<const PolyMove> moves)
      : ring(ring), basis(basis), count(moves.size()), polys() {
    std::copy(moves.begin(), moves.end(), polys);
  }
  uint32_t columnBlocks() const {
    return std::min(count, kGroupPolys) << logColumnBlocks(ring.logSize);
  }
  uint32_t rowBlocks() const { return 1U << (ring.logSize - kRowLayers); }
};

template <Transform Kind>
struct ForwardJob : TransformJob {
  using TransformJob::TransformJob;

  template <int Stage>
  __device__ __forceinline__ void run(const Task &task, Shared &shared) const {
    const LimbTables tables(ring, basis, task.limb);
    const LazyModulus q = tables.modulus;
    const size_t offset = size_t{task.limb} << ring.logSize;
    if constexpr (Stage == 0) {
      const uint32_t logBlocks = logColumnBlocks(ring.logSize);
      const uint32_t poly = task.firstPoly + (task.index >> logBlocks);
      if (poly < count)
        forwardColumns<Kind>(polys[poly].from + (size_t{task.limb} << ring.logUnit),
                             polys[poly].to + offset, task.index & ((1U << logBlocks) - 1),
                             ring.logSize, tables, shared.columns);
    } else {
      shared.rows.twiddles.fetch(tables.forward,
                                 blockOfPart<Kind>(task.index, ring.logSize - kRowLayers));
      const uint32_t poly = task.firstPoly + warp();
      Word *row = polys[poly].to + offset + task.index * kRowWords;
      task.awaitInput();
      RowRegisters v;
      if (poly < count)
        loadWords(v, row);
      awaitTwiddles();
      if (poly >= count)
        return;
      forwardRow(v, q, shared.rows.twiddles, shared.rows.tiles[warp()]);
#pragma unroll
      for (Word &value : v)
        value = reduceOnce(reduceOnce(value, q.twice), q.prime.value);
#pragma unroll
      for (int quad = 0; quad < 8; ++quad)
        __stcs(valuesAt(row, quad), pack(v, quad));
    }
  }
};

template <Transform Kind>
struct InverseJob : TransformJob {
  using TransformJob::TransformJob;

  template <int Stage>
  __device__ __forceinline__ void run(const Task &task, Shared &shared) const {
    const LimbTables tables(ring, basis, task.limb);
    const LazyModulus q = tables.modulus;
    const size_t offset = size_t{task.limb} << ring.logSize;
    if constexpr (Stage == 0) {
      shared.rows.twiddles.fetch(tables.inverse,
                                 blockOfPart<Kind>(task.index, ring.logSize - kRowLayers));
      const uint32_t poly = task.firstPoly + warp();
      const size_t row = offset + task.index * kRowWords;
      RowRegisters v;
      if (poly < count) {
#pragma unroll
        for (int quad = 0; quad < 8; ++quad)
          unpack(v, quad, __ldcs(valuesAt(polys[poly].from + row, quad)));
      }
      awaitTwiddles();
      if (poly >= count)
        return;
      inverseRow(v, q, shared.rows.twiddles, shared.rows.tiles[warp()]);
      storeWords(v, polys[poly].to + row);
    } else {
      const uint32_t logBlocks = logColumnBlocks(ring.logSize);
      const uint32_t poly = task.firstPoly + (task.index >> logBlocks);
      if (poly < count)
        inverseColumns<Kind>(task, polys[poly].to + offset, task.index & ((1U << logBlocks) - 1),
                             ring.logSize, tables, shared.columns);
    }
  }
};

template <Transform Kind>
void launch(const Queue &queue, const ForwardJob<Kind> &job) {
  launchPipeline(queue, job, job.basis.limbs(), job.count, {job.columnBlocks(), job.rowBlocks()});
}

template <Transform Kind>
void launch(const Queue &queue, const InverseJob<Kind> &job) {
  launchPipeline(queue, job, job.basis.limbs(), job.count, {job.rowBlocks(), job.columnBlocks()});
}

} // namespace

void forwardNtt(const Queue &queue, const DeviceRing &ring, std::span<const PolyMove> polys,
                Basis basis) {
  if (ring.isNegacyclic())
    launch(queue, ForwardJob<Transform::Negacyclic>(ring, basis, polys));
  else
    launch(queue, ForwardJob<Transform::Padded>(ring, basis, polys));
}

void inverseNtt(const Queue &queue, const DeviceRing &ring, std::span<const PolyMove> polys,
                Basis basis) {
  if (ring.isNegacyclic())
    launch(queue, InverseJob<Transform::Negacyclic>(ring, basis, polys));
  else
    launch(queue, InverseJob<Transform::Padded>(ring, basis, polys));
}

} // namespace ringsmith::gpu
