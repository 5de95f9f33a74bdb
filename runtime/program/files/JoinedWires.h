// One batch of a file that `Header::joinsWires`: its bits go wire after wire, 256 to a record.
#pragma once

#include "runtime/common/files/PackedBits.h"
#include "runtime/program/files/Records.h"

namespace ringsmith {

class JoinedWireReader {
public:
  JoinedWireReader(RecordReader &file, uint64_t wires, uint32_t rows);

  /// The next wire that has limbs, which is one of `port`.
  [[nodiscard]] CiphertextRecord next(const EncryptedPort &port);

private:
  RecordReader &file;
  uint32_t rows;
  PackedWires packed;
  uint64_t bodiesLeft; ///< In the records not yet read. The rest is for seeded wires too.
  uint64_t maskIndex;
  std::vector<uint32_t> bodies;
  size_t position = 0;
};

/// For seeded wires.
class JoinedWireWriter {
public:
  explicit JoinedWireWriter(RecordWriter &file) : file(file) {}

  /// The place in the file of the next wire's first body, which no other wire has.
  [[nodiscard]] uint64_t nextMaskIndex() const;
  void add(std::span<const uint32_t> wire);
  void finishBatch();

private:
  RecordWriter &file;
  std::vector<uint32_t> bodies;
};

} // namespace ringsmith
