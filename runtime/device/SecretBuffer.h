#pragma once

#include "runtime/common/support/Error.h"
#include "runtime/device/Device.h"

#include <cstring>

namespace ringsmith {

/// Words on a device that are overwritten before they are freed.
inline Buffer allocateSecret(Device &device, size_t words) {
  Buffer buffer = device.allocate(words);
  auto wipeAndFree = [&device, words, free = buffer.get_deleter()](Word *owned) {
    try {
      device.zero(owned, words);
      device.synchronize();
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): a failed device cannot be wiped.
    }
    free(owned);
  };
  return {buffer.release(), wipeAndFree};
}

/// A secret buffer from `Device::allocateHost`.
inline Buffer allocateSecretHost(Device &device, size_t words) {
  Buffer buffer = device.allocateHost(words);
  auto wipeAndFree = [&device, words, free = buffer.get_deleter()](Word *owned) {
    try {
      device.synchronize();   // A copy into it may be under way.
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): then nothing more arrives.
    }
    explicit_bzero(owned, words * sizeof(Word));
    free(owned);
  };
  return {buffer.release(), wipeAndFree};
}

} // namespace ringsmith
