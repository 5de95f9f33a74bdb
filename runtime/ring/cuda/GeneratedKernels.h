#pragma once

#include "runtime/device/cuda/Card.h"
#include "runtime/ring/cuda/Kernels.h"

#include <future>

namespace ringsmith::gpu {

/// A program's pointwise kernels. The driver compiles their PTX on background threads, while the
/// caller makes keys and encrypts.
class GeneratedKernels {
public:
  GeneratedKernels(Card &device, const DeviceRing &ring, const KernelModule &module);

  /// See `Backend::launchKernel`.
  void launch(uint32_t kernel, Word *arena, uint32_t table, uint32_t instances, uint32_t limbs);
  /// The program's table, on the device.
  [[nodiscard]] const uint32_t *table() const { return rows; }
  /// Waits until every kernel is compiled. Throws Error if one could not be.
  void finishLoading();

private:
  struct Loaded {
    Owned<cudaLibrary_t> library{nullptr, cudaLibraryUnload};
    cudaKernel_t kernel = nullptr;
  };
  void load(size_t kernel, const char *ptx);

  Queue queue;
  DeviceRing ring;
  std::span<const KernelInfo> kernels;
  const uint32_t *rows;
  std::vector<Loaded> loaded;
  std::vector<std::future<void>> loaders;
};

} // namespace ringsmith::gpu
