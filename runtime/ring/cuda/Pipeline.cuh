// Runs the passes of a transform in one launch, so that what one pass writes is still in the L2
// cache when the next reads it.
//
// A row of the grid is a step. In step s, stage k works on group s - k * lag, and its blocks wait
// until stage k - 1 has finished that group. A block waits only for blocks of lower index, which
// the device has started before it: the order on which single-pass scans rely, too. CUDA
// does not promise that order, so a wait that lasts far too long fails the launch.
#pragma once

#include "runtime/device/cuda/Check.h"
#include "runtime/ring/cuda/Kernels.h"

#include <cuda/atomic>

namespace ringsmith::gpu {

inline constexpr uint32_t kBlockThreads = 32 * kGroupPolys;
inline constexpr uint32_t kMaxStages = 3;
/// Tens of seconds of waiting, where a stage takes microseconds.
inline constexpr uint32_t kMostPolls = 1U << 26;

/// One block's share of a stage.
struct Task {
  uint32_t limb;
  uint32_t firstPoly;
  uint32_t index; ///< Among the blocks of this stage and group.
  Word *finished; ///< Counts the blocks of the stage before that are done; null in the first.
  uint32_t awaited;

  /// Every thread of the block calls this before it reads what the stage before wrote.
  __device__ void awaitInput() const {
    if (finished == nullptr)
      return;
    if (threadIdx.x == 0) {
      const cuda::atomic_ref<Word, cuda::thread_scope_device> counter(*finished);
      for (uint32_t polls = 0; counter.load(cuda::memory_order_acquire) < awaited; ++polls) {
        if (polls == kMostPolls)
          __trap();
        __nanosleep(100);
      }
    }
    __syncthreads();
  }
};

/// Enough that a product with the reciprocal divides the number of any group exactly.
inline constexpr uint32_t kReciprocalBits = 18;
static_assert(Parameters::kMaxLimbs * (kMaxPolys / kGroupPolys) * (kMaxPolys / kGroupPolys) <
              1U << kReciprocalBits);

struct Schedule {
  uint32_t blocks[kMaxStages]; ///< For each group.
  uint32_t groups;
  uint32_t groupsPerLimb;
  uint32_t reciprocal; ///< ceil(2^kReciprocalBits / groupsPerLimb).
  uint32_t lag;
  Word *counters;
};

template <int Stage, typename Job>
__device__ __forceinline__ void runStage(const Job &job, const Schedule &schedule, uint32_t index,
                                         typename Job::Shared &shared) {
  constexpr bool isLast = Stage + 1 == Job::kStages;
  if constexpr (!isLast) {
    if (index >= schedule.blocks[Stage])
      return runStage<Stage + 1>(job, schedule, index - schedule.blocks[Stage], shared);
  }
  const uint32_t group = blockIdx.y - Stage * schedule.lag;
  if (group >= schedule.groups)
    return;
  Word *counters = schedule.counters + group * (kMaxStages - 1);
  const uint32_t limb = group * schedule.reciprocal >> kReciprocalBits;
  Task task{limb, (group - limb * schedule.groupsPerLimb) * Job::kPolysInGroup, index, nullptr, 0};
  if constexpr (Stage > 0) {
    __builtin_assume(counters != nullptr);
    task.finished = counters + Stage - 1;
    task.awaited = schedule.blocks[Stage - 1];
  }
  job.template run<Stage>(task, shared);
  if constexpr (!isLast) {
    __syncthreads();
    if (threadIdx.x == 0)
      cuda::atomic_ref<Word, cuda::thread_scope_device>(counters[Stage])
          .fetch_add(1, cuda::memory_order_release);
  }
}

template <typename Job>
__global__ void __launch_bounds__(kBlockThreads, Job::kBlocksPerMultiprocessor)
    pipeline(const __grid_constant__ Job job, const __grid_constant__ Schedule schedule) {
  __shared__ typename Job::Shared shared;
  runStage<0>(job, schedule, blockIdx.x, shared);
}

inline Word *takeCounters(const Queue &queue, size_t count) {
  Counters &counters = *queue.counters;
  if (counters.used + count > Counters::kWords) {
    check(cudaMemsetAsync(counters.words, 0, sizeof(Word) * Counters::kWords, queue.stream),
          "clear its counters");
    counters.used = 0;
  }
  counters.used += count;
  return counters.words + counters.used - count;
}

/// Runs `job` on `limbs` limbs of `polys` polynomials, with `blocks` for each stage of a group.
template <typename Job>
void launchPipeline(const Queue &queue, const Job &job, uint32_t limbs, uint32_t polys,
                    const std::array<uint32_t, kMaxStages> &blocks) {
  const uint32_t groupsPerLimb = (polys + Job::kPolysInGroup - 1) / Job::kPolysInGroup;
  const uint32_t groups = limbs * groupsPerLimb;
  const uint32_t stepBlocks = blocks[0] + blocks[1] + blocks[2];
  // A stage follows by a share of the blocks that run at once: far enough behind that a block
  // seldom waits, and no further, to spare the cache.
  const uint32_t resident = queue.multiprocessors * Job::kBlocksPerMultiprocessor;
  const uint32_t lag = std::min(groups, resident * Job::kLagPercent / 100 / stepBlocks + 1);
  const Schedule schedule{{blocks[0], blocks[1], blocks[2]},
                          groups,
                          groupsPerLimb,
                          ((1U << kReciprocalBits) + groupsPerLimb - 1) / groupsPerLimb,
                          lag,
                          takeCounters(queue, groups * (kMaxStages - 1))};
  const dim3 grid(stepBlocks, groups + (Job::kStages - 1) * lag);
  pipeline<<<grid, kBlockThreads, 0, queue.stream>>>(job, schedule);
  check(cudaGetLastError(), "start a transform");
}

} // namespace ringsmith::gpu
