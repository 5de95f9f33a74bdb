#pragma once

#include "runtime/common/support/Error.h"

namespace ringsmith {

/// Any exception, as a status and a message. It allocates nothing, and lasts as the exception does.
struct Failure {
  explicit Failure(const std::exception &thrown) : message(thrown.what()) {
    if (const auto *error = dynamic_cast<const Error *>(&thrown))
      status = static_cast<int>(error->status());
    else if (dynamic_cast<const std::bad_alloc *>(&thrown) != nullptr)
      message = "out of memory";
  }

  int status = static_cast<int>(Status::Resource);
  const char *message;
};

} // namespace ringsmith
