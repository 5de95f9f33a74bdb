#pragma once

#include "runtime/device/cuda/KernelTimer.h"

#include <optional>

namespace ringsmith::gpu {

/// The part of `Interface` that is a `Device`, on the first GPU.
template <typename Interface>
class GpuDevice : public Interface {
public:
  [[nodiscard]] std::string description() const final { return card.name(); }
  [[nodiscard]] size_t availableBytes() const final { return card.availableBytes(); }
  [[nodiscard]] size_t peakBytes() const final { return card.peakBytes(); }
  Buffer allocate(size_t words) final { return card.allocate(words); }
  Buffer allocateHost(size_t words) final { return card.allocatePinned(words); }

  void copy(const Word *from, Word *to, size_t words) final {
    startCopy(from, to, words * sizeof(Word));
  }
  void copyBytes(const void *from, void *to, size_t bytes) final {
    startCopy(from, to, bytes);
    synchronize();
  }
  void zero(Word *to, size_t words) final {
    check(cudaMemsetAsync(to, 0, words * sizeof(Word), queue("copy").stream), "clear memory");
  }
  void synchronize() final { check(cudaStreamSynchronize(card.queue().stream), "finish its work"); }
  void run(const GridLaunch &launch) final { launch.launchOnGpu(launch, queue("element").stream); }

  Profile profile(const std::function<void()> &calls) final {
    KernelTimer &running = timer.emplace(card.queue().stream);
    const std::unique_ptr<GpuDevice, void (*)(GpuDevice *)> stop(
        this, [](GpuDevice *device) { device->timer.reset(); });
    calls();
    return running.finish();
  }

protected:
  /// The queue, for work that a profile counts under `kind`.
  const Queue &queue(const char *kind) {
    if (timer)
      timer->begin(kind);
    return card.queue();
  }

  Card card;

private:
  void startCopy(const void *from, void *to, size_t bytes) {
    if (bytes != 0)
      check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, queue("copy").stream),
            "copy memory");
  }

  std::optional<KernelTimer> timer;
};

} // namespace ringsmith::gpu
