#pragma once

#include "runtime/program/files/Records.h"

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace ringsmith {

/// Reads and checks the records of a ciphertext file on a thread of its own, ahead of their use:
/// by one batch or a record for each processor, and by about 256 MB at most. Further threads unpack
/// the large ones. The file must outlive it.
class CiphertextStream {
public:
  /// What remains in the file: its uniform ports or not, and then a run of batches.
  struct Extent {
    bool hasUniform;
    uint64_t firstBatch;
    uint64_t endBatch;
  };

  CiphertextStream(RecordReader &file, Extent extent);
  explicit CiphertextStream(RecordReader &file)
      : CiphertextStream(file, {true, 0, file.header().batches()}) {}

  /// The next ciphertext that has limbs. Throws what reading it threw.
  CiphertextRecord next();
  /// After the last one: throws unless the file ended there.
  void finish();

private:
  void readAll(const std::stop_token &stop, RecordReader &file, Extent extent);
  /// Returns false if it was asked to stop.
  bool readBatch(const std::stop_token &stop, RecordReader &file,
                 std::span<const EncryptedPort> ports, uint32_t rows);

  struct Ahead {
    size_t words;
    std::future<CiphertextRecord> record;
  };

  std::mutex mutex;
  std::condition_variable_any changed;
  std::deque<Ahead> ready;
  size_t readyWords = 0;
  bool ended = false;
  std::exception_ptr failure;
  std::jthread reader; ///< Last, so that it stops before the rest is destroyed.
};

} // namespace ringsmith
