#pragma once

#include "runtime/common/support/Error.h"
#include "runtime/rlwe/KeyRecords.h"

#include <algorithm>
#include <vector>

namespace ringsmith {

/// Records that pass from their maker to their users without a file. Must outlive both ends.
class KeysInMemory {
public:
  [[nodiscard]] RecordSink sink() {
    return [this](std::span<const uint32_t> record) {
      records.emplace_back(record.begin(), record.end());
    };
  }

  /// Each starts from the first record.
  [[nodiscard]] RecordSource source() const {
    return [this, next = size_t{0}](std::span<uint32_t> record) mutable {
      if (next == records.size() || records[next].size() != record.size())
        throw Error(Status::BadInput, "record " + std::to_string(next) +
                                          " of a key does not have " +
                                          std::to_string(record.size()) + " words");
      std::ranges::copy(records[next++], record.begin());
    };
  }

private:
  std::vector<std::vector<uint32_t>> records;
};

} // namespace ringsmith
