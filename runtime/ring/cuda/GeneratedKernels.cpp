#include "runtime/ring/cuda/GeneratedKernels.h"

#include "runtime/device/cuda/Check.h"

#include <thread>
#include <utility>

namespace ringsmith::gpu {

GeneratedKernels::GeneratedKernels(Card &device, const DeviceRing &ring, const KernelModule &module)
    : queue(device.queue()), ring(ring), kernels(module.kernels),
      rows(device.keep(std::span(module.program->table, module.program->table_size))),
      loaded(kernels.size()) {
  std::vector<const char *> sources;
  for (const char *ptx = module.program->ptx; sources.size() < kernels.size();
       ptx += std::strlen(ptx) + 1)
    sources.push_back(ptx);
  const size_t threads =
      std::min<size_t>(sources.size(), std::max(1U, std::thread::hardware_concurrency()));
  for (size_t first = 0; first < threads; ++first)
    loaders.push_back(std::async(std::launch::async, [this, sources, first, threads] {
      for (size_t kernel = first; kernel < sources.size(); kernel += threads)
        load(kernel, sources[kernel]);
    }));
}

void GeneratedKernels::load(size_t kernel, const char *ptx) {
  constexpr const char *action = "compile this program's kernels";
  cudaLibrary_t library = nullptr;
  check(cudaLibraryLoadData(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0), action);
  loaded[kernel].library.reset(library);
  const std::string name = "ringsmith_kernel_" + std::to_string(kernel);
  check(cudaLibraryGetKernel(&loaded[kernel].kernel, library, name.c_str()), action);
  cudaFuncAttributes attributes{}; // Asking for these makes the driver compile now, not on launch.
  check(cudaFuncGetAttributes(&attributes, loaded[kernel].kernel), action);
}

void GeneratedKernels::finishLoading() {
  for (std::future<void> &loader : std::exchange(loaders, {}))
    loader.get();
}

void GeneratedKernels::launch(uint32_t kernel, Word *arena, uint32_t table, uint32_t instances,
                              uint32_t limbs) {
  finishLoading();
  const KernelInfo &info = kernels[kernel];
  uint64_t unitWords = ring.unitWords;
  const uint32_t *firstRow = rows + table;
  std::array<void *, 4> arguments{static_cast<void *>(&arena), static_cast<void *>(&firstRow),
                                  static_cast<void *>(&ring.primes), &unitWords};
  // Instances vary fastest, so that those that read the same polynomial find it in the cache.
  const dim3 grid(instances, unitWords * info.limbUnits / info.lanes / RS_GPU_THREADS, limbs);
  check(cudaLaunchKernel(loaded[kernel].kernel, grid, RS_GPU_THREADS, arguments.data(), 0,
                         queue.stream),
        "start a generated kernel");
}

} // namespace ringsmith::gpu
