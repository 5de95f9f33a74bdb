#pragma once

#include "runtime/common/support/Cancellation.h"

#include <cstdint>
#include <exception>
#include <functional>

/// What generated code hands to each of its launches. An engine derives its own.
struct RsEvaluation {
  /// Makes one launch. After a failure, and outside those that are wanted, it does nothing.
  template <typename Call>
  void launch(const Call &call) noexcept {
    if (const uint64_t number = reached++; failure || number < first || number >= end)
      return;
    try {
      ringsmith::Cancellation::check();
      call();
      afterLaunch();
    } catch (...) {
      failure = std::current_exception();
    }
  }

  /// Runs the generated code, and throws what a launch threw.
  void run(void (*evaluate)(RsEvaluation *)) {
    evaluate(this);
    if (failure)
      std::rethrow_exception(failure);
  }

  uint64_t first;
  uint64_t end;
  std::function<void()> afterLaunch;
  uint64_t reached = 0;
  std::exception_ptr failure = nullptr; ///< It cannot be thrown through generated code.
};
