// A thread's view of its block on a GPU, for the kernels that the tests also emulate.
#pragma once

#include "runtime/schemes/tfhe/Roots.h"

#include <array>

namespace ringsmith::tfhe {

struct HardwareBlock {
  __device__ static uint32_t index() { return blockIdx.x; }
  __device__ static uint32_t thread() { return threadIdx.x; }
  __device__ static void sync() { __syncthreads(); }
  __device__ static void syncWarp() { __syncwarp(); }
  __device__ static void add(uint32_t *to, uint32_t word) { atomicAdd(to, word); }
  __device__ static double plusTwoTo52(uint32_t x) { return __hiloint2double(0x43300000, x); }

  __device__ static void *shared() {
    extern __shared__ Point memory[];
    return memory;
  }

  /// Volatile, or the compiler would move the load down to its use.
  __device__ static Point fetch(const Point *from) {
    Point point;
    asm volatile("ld.global.v2.f64 {%0, %1}, [%2];"
                 : "=d"(point.re), "=d"(point.im)
                 : "l"(__cvta_generic_to_global(from)));
    return point;
  }

  __device__ static void multiplyBytes(std::array<uint32_t, 4> &sums,
                                       const std::array<uint32_t, 4> &digits,
                                       const std::array<uint32_t, 2> &key) {
    asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.s8.u8.s32 {%0, %1, %2, %3}, "
                 "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
                 : "r"(digits[0]), "r"(digits[1]), "r"(digits[2]), "r"(digits[3]), "r"(key[0]),
                   "r"(key[1]));
  }
};

/// One of a block's teams of so many threads, which has a barrier and shared memory of its own, and
/// meets the teams of other blocks at counters.
template <uint32_t Number, uint32_t Threads>
struct HardwareTeam : HardwareBlock {
  void *memory;

  __device__ static uint32_t thread() { return threadIdx.x % Threads; }
  __device__ void *shared() const { return memory; }
  __device__ static void sync() {
    asm volatile("bar.sync %0, %1;" ::"n"(Number + 1), "n"(Threads) : "memory");
  }

  /// From global to shared memory, where it is after the thread's `awaitCopies`.
  template <typename T>
  __device__ static void startCopy(const T *from, T *to) {
    const auto place = static_cast<uint32_t>(__cvta_generic_to_shared(to));
    if constexpr (sizeof(T) == 16)
      asm volatile("cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2;" ::"r"(place),
                   "l"(__cvta_generic_to_global(from)), "l"(readOnce()));
    else
      asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(place),
                   "l"(__cvta_generic_to_global(from)), "n"(sizeof(T)));
  }
  __device__ static void awaitCopies() { asm volatile("cp.async.wait_all;" ::: "memory"); }

  __device__ static void store(Point *to, Point point) {
    asm volatile("st.global.cg.v2.f64 [%0], {%1, %2};" ::"l"(__cvta_generic_to_global(to)),
                 "d"(point.re), "d"(point.im));
  }
  /// Counts one, after all that the team has stored before its last barrier.
  __device__ static void publish(uint32_t *counter) {
    asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(__cvta_generic_to_global(counter))
                 : "memory");
  }
  __device__ static uint32_t peek(const uint32_t *counter) {
    uint32_t count;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];"
                 : "=r"(count)
                 : "l"(__cvta_generic_to_global(counter)));
    return count;
  }
  /// `seen` is from an earlier `peek`, so a count that was reached in time costs no wait.
  __device__ static void await(const uint32_t *counter, uint32_t count, uint32_t seen) {
    while (seen < count)
      seen = peek(counter);
  }
  /// Reads past the L1 cache. An acquire in `await` would empty that of the tables, so this relies
  /// on more than PTX promises: that no access is issued before the loop above it has ended.
  __device__ static Point fetchPublished(const Point *from) {
    Point point;
    asm volatile("ld.relaxed.gpu.global.L2::cache_hint.v2.f64 {%0, %1}, [%2], %3;"
                 : "=d"(point.re), "=d"(point.im)
                 : "l"(__cvta_generic_to_global(from)), "l"(readOnce()));
    return point;
  }
  /// Leaves the L2 cache to the bundles that are still to be read.
  __device__ static uint64_t readOnce() {
    uint64_t policy;
    asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
    return policy;
  }
};

} // namespace ringsmith::tfhe
