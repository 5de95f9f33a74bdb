#include "runtime/program/files/JoinedWires.h"

#include "runtime/common/params/TorusPacking.h"

#include <algorithm>

namespace ringsmith {

static constexpr uint32_t kRecordBits = tfhe::packing::kDegree;

JoinedWireReader::JoinedWireReader(RecordReader &file, uint64_t wires, uint32_t rows)
    : file(file), rows(rows),
      packed(wires, rows, [&file](PackedRecord &record) { file.read(record); }),
      bodiesLeft(wires * rows), maskIndex(file.nextRecord() * kRecordBits) {}

CiphertextRecord JoinedWireReader::next(const EncryptedPort &port) {
  if (port.wires == WireLayout::Packed) {
    const std::vector<uint32_t> words = packed.next();
    return {{words.begin(), words.end()}, std::nullopt, port.wires};
  }
  CiphertextRecord record{
      {}, std::bit_cast<PublicSeed>(port.maskSeed.value()), port.wires, maskIndex};
  maskIndex += rows;
  while (record.words.size() < rows) {
    if (position == bodies.size()) {
      bodies.resize(std::min<uint64_t>(bodiesLeft, kRecordBits));
      file.read(bodies);
      bodiesLeft -= bodies.size();
      position = 0;
    }
    record.words.push_back(bodies[position++]);
  }
  return record;
}

uint64_t JoinedWireWriter::nextMaskIndex() const {
  return file.nextRecord() * kRecordBits + bodies.size();
}

void JoinedWireWriter::add(std::span<const uint32_t> wire) {
  for (const uint32_t body : wire) {
    bodies.push_back(body);
    if (bodies.size() == kRecordBits)
      finishBatch();
  }
}

void JoinedWireWriter::finishBatch() {
  if (!bodies.empty())
    file.write(bodies);
  bodies.clear();
}

} // namespace ringsmith
