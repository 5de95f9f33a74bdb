#pragma once

#include "runtime/device/Device.h"
#include "runtime/device/cuda/Queue.h"

#include <cstring>
#include <mutex>
#include <span>
#include <vector>

namespace ringsmith::gpu {

/// Owns a CUDA handle, such as a stream or an event.
template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

/// The first GPU: its stream of work, and its memory.
class Card {
public:
  /// Throws Error with the reason if there is no GPU that this build can use.
  Card();
  Card(const Card &) = delete;
  Card &operator=(const Card &) = delete;
  ~Card();

  [[nodiscard]] const std::string &name() const { return model; }
  [[nodiscard]] const Queue &queue() const { return work; }
  [[nodiscard]] size_t availableBytes() const;
  [[nodiscard]] size_t peakBytes() const { return peak; }

  /// From a pool, in the order of the stream.
  [[nodiscard]] Buffer allocate(size_t words);
  [[nodiscard]] Buffer allocatePinned(size_t words) const;

  /// From the host, on a stream of its own. It has finished on return.
  void copyBeside(const void *from, void *to, size_t bytes) const;
  /// Copies a table that stays for as long as this does. It is there on return, and may be called
  /// while the stream is being recorded.
  template <typename T>
  const T *keep(std::span<const T> table) {
    return static_cast<const T *>(keepBytes(table.data(), table.size_bytes()));
  }

private:
  const void *keepBytes(const void *bytes, size_t size);
  void *allocateOn(cudaStream_t on, size_t bytes);

  std::string model;
  Owned<cudaMemPool_t> pool{nullptr, cudaMemPoolDestroy};
  Owned<cudaStream_t> stream{nullptr, cudaStreamDestroy};
  Owned<cudaStream_t> uploads{nullptr, cudaStreamDestroy};
  Counters counters{};
  Queue work{};
  std::vector<void *> tables;
  std::mutex accounting;
  size_t held = 0;
  size_t peak = 0;
};

} // namespace ringsmith::gpu
