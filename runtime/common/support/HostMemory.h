#pragma once

#include <cstdint>
#include <string>

namespace ringsmith {

/// What this process can still take: the least that the system, its control group and its limit on
/// address space allow.
uint64_t availableHostBytes();

/// A size for people to read, such as "1.5 GB".
std::string formatBytes(uint64_t bytes);

} // namespace ringsmith
