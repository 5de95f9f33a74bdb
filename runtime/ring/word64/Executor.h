#pragma once

#include "runtime/ring/word64/Jobs.h"

namespace ringsmith::wide {

/// Where jobs run, in order with the other calls of its back end. A profile counts them by `kind`.
class Executor {
public:
  virtual ~Executor() = default;

  virtual void execute(const char *kind, const TransformPass &pass) = 0;
  virtual void execute(const char *kind, const GridJob &job) = 0;
  /// Copies a table that stays for as long as this does. May be called while recording.
  virtual const void *keepBytes(std::span<const std::byte> table) = 0;

  template <typename T>
  const T *keep(const std::vector<T> &table) {
    return static_cast<const T *>(keepBytes(std::as_bytes(std::span(table))));
  }
};

} // namespace ringsmith::wide
