#include "runtime/device/cuda/Check.h"
#include "runtime/schemes/tfhe/cuda/KeySwitch.h"
#include "runtime/schemes/tfhe/cuda/Launches.h"

namespace ringsmith::tfhe {
namespace {

using gpu::check;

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

constexpr uint32_t kWordThreads = 256;

template <typename Op>
__global__ void __launch_bounds__(kWordThreads)
    forEachWord(const __grid_constant__ Op op, uint32_t columns) {
  const uint32_t column = blockIdx.y * blockDim.x + threadIdx.x;
  if (column < columns)
    op(blockIdx.x, column);
}

__global__ void __launch_bounds__(KeySwitch::kThreads, 2)
    switchKeys(const __grid_constant__ KeySwitch keySwitch) {
  HardwareBlock block;
  keySwitch.run(block);
}

template <typename Kernel>
__global__ void __launch_bounds__(Kernel::kThreads, 1)
    rotate(const __grid_constant__ RotationJob job, const __grid_constant__ RotationRoots roots) {
  HardwareBlock block;
  Kernel::run(block, job, roots);
}

template <typename Op>
void launchEach(cudaStream_t stream, const Op &op, uint32_t items) {
  const uint32_t threads = std::min(kWordThreads, op.columns());
  const dim3 blocks(items, (op.columns() + threads - 1) / threads);
  forEachWord<<<blocks, threads, 0, stream>>>(op, op.columns());
}

/// The allowance is the card's own, so that no engine of a set with fewer steps can lower it.
template <typename Kernel>
bool allowSharedMemory(Kernel, uint32_t steps) {
  int most = 0;
  check(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0),
        "report its shared memory");
  check(cudaFuncSetAttribute(rotate<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize, most),
        "give a kernel its shared memory");
  // The key's loads in flight take lines of L1, so shared memory should have no more than it needs.
  check(cudaFuncSetAttribute(rotate<Kernel>, cudaFuncAttributePreferredSharedMemoryCarveout,
                             cudaSharedmemCarveoutMaxL1),
        "give a kernel its cache");
  return Kernel::sharedBytes(steps) <= static_cast<size_t>(most);
}

template <typename Kernel>
void launchShape(Kernel, cudaStream_t stream, const RotationJob &job, const RotationRoots &roots) {
  rotate<Kernel><<<Kernel::blocks(job), Kernel::kThreads, Kernel::sharedBytes(job.steps), stream>>>(
      job, roots);
}

} // namespace

void launchWordOp(cudaStream_t stream, const WordOp &op, uint32_t items) {
  if (items != 0)
    std::visit([&](const auto &chosen) { launchEach(stream, chosen, items); }, op);
  check(cudaGetLastError(), "start a kernel");
}

void launchKeySwitch(cudaStream_t stream, const SwitchJob &job, uint32_t multiprocessors) {
  const KeySwitch keySwitch(job, multiprocessors);
  switchKeys<<<keySwitch.blocks(), KeySwitch::kThreads, 0, stream>>>(keySwitch);
  check(cudaGetLastError(), "start a key switch");
}

bool prepareRotation(const TfheParameters &set, uint32_t together) {
  bool fits = false;
  Rotations::with(set, together,
                  [&](auto kernel) { fits = allowSharedMemory(kernel, set.lweDimension); });
  return fits;
}

void launchRotation(cudaStream_t stream, const TfheParameters &set, uint32_t together,
                    const RotationJob &job, const RotationRoots &roots) {
  if (!Rotations::with(set, together,
                       [&](auto kernel) { launchShape(kernel, stream, job, roots); }))
    throw Error(Status::BadUsage, "no kernel takes " + std::to_string(together) +
                                      " rotations of the set " + std::string(set.name) +
                                      " at once");
  check(cudaGetLastError(), "start a blind rotation");
}

} // namespace ringsmith::tfhe
