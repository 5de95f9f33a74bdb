// A file as either end of `KeyRecords.h`.
#pragma once

#include "runtime/common/files/RecordFile.h"
#include "runtime/rlwe/KeyRecords.h"

namespace ringsmith {

inline RecordSink sinkOf(RecordWriter &file) {
  return [&file](std::span<const uint32_t> record) { file.write(record); };
}

inline RecordSource sourceOf(RecordReader &file) {
  return [&file](std::span<uint32_t> record) { file.read(record); };
}

} // namespace ringsmith
