#pragma once

#include "runtime/device/Device.h"

namespace ringsmith::cpu {

/// Allocates words aligned for any vector, and keeps count. Must outlive its buffers.
class Memory {
public:
  /// Throws Error if the system refuses.
  static Buffer allocateUncounted(size_t words);
  Buffer allocate(size_t words);
  /// Counts memory that is held elsewhere for as long as this lives.
  void count(size_t bytes);
  [[nodiscard]] size_t peakBytes() const { return peak; }

private:
  size_t held = 0;
  size_t peak = 0;
};

} // namespace ringsmith::cpu
