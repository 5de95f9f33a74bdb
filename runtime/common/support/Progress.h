#pragma once

#include "runtime/common/support/Stopwatch.h"

#include <cstdint>
#include <string>

namespace ringsmith {

/// A line on standard error, if that is a terminal and the work is slow. It goes when this does.
class Progress {
public:
  Progress(std::string label, uint64_t steps);
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress();

  void advance();

private:
  std::string label;
  uint64_t steps;
  uint64_t done = 0;
  bool onTerminal;
  double lastShown = 0;
  Stopwatch watch;
};

} // namespace ringsmith
