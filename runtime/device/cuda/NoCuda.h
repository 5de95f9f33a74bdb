#pragma once

#include "runtime/common/support/Error.h"

namespace ringsmith {

/// For each NoCuda.cpp. Those stand in for CUDA code in a client, and in a build without it.
[[noreturn]] inline void refuseWithoutCuda() {
  throw Error(Status::Resource, "this program was built without the CUDA back end");
}

} // namespace ringsmith
