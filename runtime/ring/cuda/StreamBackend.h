#pragma once

#include "runtime/device/cuda/GpuDevice.h"
#include "runtime/ring/cuda/GeneratedKernels.h"

#include <optional>

namespace ringsmith::gpu {

/// What the GPU's back ends for both words share: generated kernels and graphs.
class StreamBackend : public GpuDevice<Backend> {
public:
  void launchKernel(uint32_t kernel, Word *arena, uint32_t table, uint32_t instances,
                    uint32_t limbs) final {
    queue("pointwise");
    generated.value().launch(kernel, arena, table, instances, limbs);
  }

  /// The driver has taken pageable memory by the time that its copy returns.
  void editTable(uint32_t first, std::span<const uint32_t> entries) final {
    check(cudaMemcpyAsync(const_cast<uint32_t *>(programTable()) + first, entries.data(),
                          entries.size_bytes(), cudaMemcpyHostToDevice, queue("copy").stream),
          "receive data");
  }

  void copyBeside(std::span<const Word> from, Word *to) final {
    card.copyBeside(from.data(), to, from.size_bytes());
  }

  std::function<void()> record(std::function<void()> calls) final {
    constexpr const char *action = "record a graph";
    if (generated)
      generated->finishLoading();
    // Relaxed, because tables are uploaded on another stream as the calls first need them.
    check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeRelaxed), action);
    cudaGraph_t captured = nullptr;
    forgetCounters();
    try {
      calls();
      forgetCounters();
    } catch (...) {
      forgetCounters();
      if (cudaStreamEndCapture(stream(), &captured) == cudaSuccess)
        cudaGraphDestroy(captured);
      throw;
    }
    check(cudaStreamEndCapture(stream(), &captured), action);
    const Owned<cudaGraph_t> graph(captured, cudaGraphDestroy);
    cudaGraphExec_t instantiated = nullptr;
    check(cudaGraphInstantiate(&instantiated, graph.get(), 0), action);
    return [this, replay = std::shared_ptr<CUgraphExec_st>(instantiated, cudaGraphExecDestroy)] {
      check(cudaGraphLaunch(replay.get(), stream()), "replay a graph");
      forgetCounters();
    };
  }

protected:
  void loadGenerated(const DeviceRing &ring, const KernelModule &module) {
    generated.emplace(card, ring, module);
  }
  /// On the device.
  [[nodiscard]] const uint32_t *programTable() const { return generated.value().table(); }

private:
  [[nodiscard]] cudaStream_t stream() const { return card.queue().stream; }

  /// A graph clears the counters that it uses, and leaves them dirty.
  void forgetCounters() const { card.queue().counters->used = Counters::kWords; }

  std::optional<GeneratedKernels> generated;
};

} // namespace ringsmith::gpu
