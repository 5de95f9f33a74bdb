#pragma once

#include "runtime/ring/Backend.h"
#include "runtime/support/Error.h"

namespace ringsmith {

/// Words on a back end that are overwritten before they are freed.
inline Buffer allocateSecret(Backend &backend, size_t words) {
  Buffer buffer = backend.allocate(words);
  auto wipeAndFree = [&backend, words, free = buffer.get_deleter()](Word *owned) {
    try {
      backend.zero(owned, words);
      backend.synchronize();
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): a failed device cannot be wiped.
    }
    free(owned);
  };
  return {buffer.release(), wipeAndFree};
}

} // namespace ringsmith
