#include "runtime/program/files/CiphertextStream.h"

#include "runtime/program/files/JoinedWires.h"

#include "runtime/device/cpu/ThreadPool.h"
#include <utility>

namespace ringsmith {
namespace {

constexpr size_t kMaxWordsAhead = size_t{64} << 20;
/// Fewer are unpacked in about the time that a thread takes to start.
constexpr size_t kLeastWordsForThread = size_t{1} << 18;

} // namespace

CiphertextStream::CiphertextStream(RecordReader &file, Extent extent)
    : reader([this, &file, extent](const std::stop_token &stop) {
        std::exception_ptr thrown;
        try {
          readAll(stop, file, extent);
        } catch (...) {
          thrown = std::current_exception();
        }
        const std::scoped_lock lock(mutex);
        failure = thrown;
        ended = true;
        changed.notify_all();
      }) {}

void CiphertextStream::readAll(const std::stop_token &stop, RecordReader &file, Extent extent) {
  if (extent.hasUniform && !readBatch(stop, file, file.header().uniformPart().ports, 1))
    return;
  const Header rest = file.header().rowPart();
  const RowRuns runs = rest.rowRuns();
  const uint64_t endBatch = countRecords(rest.ports) == 0 ? 0 : extent.endBatch;
  for (uint64_t index = extent.firstBatch; index < endBatch; ++index)
    if (!readBatch(stop, file, rest.ports, runs.batch(index).rows))
      return;
  file.expectEnd();
}

bool CiphertextStream::readBatch(const std::stop_token &stop, RecordReader &file,
                                 std::span<const EncryptedPort> ports, uint32_t rows) {
  const size_t records = countRecords(ports);
  const size_t most = std::max<size_t>(records, usableProcessors());
  const bool isJoined = file.header().joinsWires();
  JoinedWireReader joined(file, records, rows);
  for (const EncryptedPort &port : ports)
    for (const StoredCiphertext &stored : port.ciphertexts) {
      if (stored.limbs == 0)
        continue;
      PackedCiphertext packed = isJoined ? PackedCiphertext::of(joined.next(port))
                                         : readCiphertext(file, port, stored.limbs, rows);
      const bool isLarge = packed.words >= kLeastWordsForThread;
      // The task must not keep the packed bytes once it has run.
      Ahead ahead{packed.words, std::async(isLarge ? std::launch::async : std::launch::deferred,
                                           [unpack = std::move(packed.unpack)]() mutable {
                                             return std::exchange(unpack, {})();
                                           })};
      if (!isLarge)
        ahead.record.wait();
      std::unique_lock lock(mutex);
      changed.wait(lock, stop, [&] { return ready.size() < most && readyWords < kMaxWordsAhead; });
      if (stop.stop_requested())
        return false;
      readyWords += ahead.words;
      ready.push_back(std::move(ahead));
      changed.notify_all();
    }
  return true;
}

CiphertextRecord CiphertextStream::next() {
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return ended || !ready.empty(); });
  if (failure)
    std::rethrow_exception(failure);
  Ahead first = std::move(ready.at(0));
  ready.pop_front();
  readyWords -= first.words;
  changed.notify_all();
  lock.unlock();
  return first.record.get();
}

void CiphertextStream::finish() {
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return ended; });
  if (failure)
    std::rethrow_exception(failure);
}

} // namespace ringsmith
