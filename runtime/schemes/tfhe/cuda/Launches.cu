#include "runtime/device/cuda/SharedMemory.h"
#include "runtime/schemes/tfhe/cuda/Hardware.h"
#include "runtime/schemes/tfhe/cuda/KeySwitch.h"
#include "runtime/schemes/tfhe/cuda/Launches.h"

namespace ringsmith::tfhe {
namespace {

using gpu::check;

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

template <typename Kernel>
__global__ void __launch_bounds__(Kernel::kThreads, 1)
    rotateMultiBit(const __grid_constant__ RotationJob job, const __grid_constant__ BundleRing ring,
                   const __grid_constant__ RotationRoots roots) {
  constexpr uint32_t kTeam = Kernel::kThreads / 2;
  auto &shared = *static_cast<Kernel::Shared *>(HardwareBlock::shared());
  if (threadIdx.x < kTeam) {
    HardwareTeam<0, kTeam> team{{}, &shared.rotators};
    Kernel::Using::run(team, job, ring, roots);
  } else {
    HardwareTeam<1, kTeam> team{{}, &shared.bundlers};
    Kernel::Making::run(team, job, ring);
  }
}

template <typename Op>
void launchEach(cudaStream_t stream, const Op &op, uint32_t items) {
  const uint32_t threads = std::min(kWordThreads, op.columns());
  const dim3 blocks(items, (op.columns() + threads - 1) / threads);
  forEachWord<<<blocks, threads, 0, stream>>>(op, op.columns());
}

/// The allowance is the card's own, so that no engine of a set with fewer steps can lower it.
template <typename Function>
bool allowSharedMemory(Function *kernel, size_t bytes) {
  const size_t most = gpu::allowMostSharedMemory(kernel);
  // The key's loads in flight take lines of L1, so shared memory should have no more than it needs.
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                             cudaSharedmemCarveoutMaxL1),
        "give a kernel its cache");
  return bytes <= most;
}

template <typename Kernel>
void launchShape(Kernel, cudaStream_t stream, const RotationJob &job, const RotationRoots &roots) {
  rotate<Kernel>
      <<<Kernel::blocks(job), Kernel::kThreads, Kernel::sharedBytes(job.keyBits), stream>>>(job,
                                                                                            roots);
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
  Rotations::with(set, together, [&]<typename Kernel>(Kernel) {
    fits = allowSharedMemory(rotate<Kernel>, Kernel::sharedBytes(set.lweDimension));
  });
  MultiBitRotations::with(set, together, [&]<typename Kernel>(Kernel) {
    fits = allowSharedMemory(rotateMultiBit<Kernel>, sizeof(typename Kernel::Shared));
  });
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

void launchMultiBitRotation(cudaStream_t stream, const TfheParameters &set, RotationJob job,
                            BundleRing ring, RotationRoots roots) {
  std::array<void *, 3> arguments{&job, &ring, &roots};
  // Only a cooperative launch promises that all blocks are resident at once.
  MultiBitRotations::with(set, 1, [&]<typename Kernel>(Kernel) {
    check(cudaLaunchCooperativeKernel(rotateMultiBit<Kernel>, ring.blocks, Kernel::kThreads,
                                      arguments.data(), sizeof(typename Kernel::Shared), stream),
          "start a blind rotation");
  });
}

} // namespace ringsmith::tfhe
