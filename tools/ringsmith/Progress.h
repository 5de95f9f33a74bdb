#pragma once

#include "llvm/ADT/StringRef.h"

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace ringsmith {

/// While it lives, says on standard error every few seconds which pass is running.
class Progress {
public:
  Progress();

  void begin(llvm::StringRef pass);

private:
  void report(const std::stop_token &stop);

  std::mutex mutex;
  std::condition_variable_any never; ///< Only stopping ends a wait early.
  std::string current = "reading";
  std::jthread reporter;
};

} // namespace ringsmith
