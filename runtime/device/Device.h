#pragma once

#include "runtime/device/Grid.h"
#include "runtime/device/Word.h"

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace ringsmith {

/// Owns words on a device, or in host memory that it can reach quickly. Must not outlive it.
using Buffer = std::unique_ptr<Word[], std::function<void(Word *)>>;

/// Seconds by kind of kernel.
using Profile = std::map<std::string, double>;

/// The CPU or a GPU: its memory, and a stream of work. A layer adds its own kernels in an interface
/// that derives from this, and `CpuDevice` and `GpuDevice` supply the rest.
///
/// Calls take effect in order but may return early; no span is kept. Failures throw Error.
class Device {
public:
  virtual ~Device() = default;

  /// The processor or card, in words.
  [[nodiscard]] virtual std::string description() const = 0;
  [[nodiscard]] virtual size_t availableBytes() const = 0;
  /// The most that this device has held at once, its own tables included, host buffers not.
  [[nodiscard]] virtual size_t peakBytes() const = 0;

  [[nodiscard]] virtual Buffer allocate(size_t words) = 0;
  [[nodiscard]] virtual Buffer allocateHost(size_t words) = 0;
  /// Either side may be host memory, which must then stay untouched until `synchronize`.
  virtual void copy(const Word *from, Word *to, size_t words) = 0;
  /// Copies any bytes. It has finished on return.
  virtual void copyBytes(const void *from, void *to, size_t bytes) = 0;
  virtual void zero(Word *to, size_t words) = 0;
  virtual void synchronize() = 0;

  virtual void run(const GridLaunch &launch) = 0;
  /// Runs `calls`, timing each kernel.
  [[nodiscard]] virtual Profile profile(const std::function<void()> &calls) = 0;
};

} // namespace ringsmith
