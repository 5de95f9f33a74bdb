// How a key passes to a file or to memory, and back, one record at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace ringsmith {

using RecordSink = std::function<void(std::span<const uint32_t> record)>;
/// Fills `record` with the next one, which must have that size, or throws Error.
using RecordSource = std::function<void(std::span<uint32_t> record)>;

} // namespace ringsmith
