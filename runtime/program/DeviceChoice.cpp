#include "runtime/program/DeviceChoice.h"

#include "runtime/common/support/HostMemory.h"

namespace ringsmith {

void requireMemory(uint64_t needed, uint64_t available, const std::string &where) {
  if (needed > available)
    throw Error(Status::Resource,
                "not enough memory on " + where + ": this needs " + formatBytes(needed) + ", and " +
                    formatBytes(available) +
                    " is free (a smaller --memory-limit at compile time may help)");
}

} // namespace ringsmith
