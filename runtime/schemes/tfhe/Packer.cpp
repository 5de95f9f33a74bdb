#include "runtime/schemes/tfhe/Packer.h"

#include "runtime/common/support/Error.h"
#include "runtime/schemes/tfhe/EvalKeys.h"

namespace ringsmith::tfhe {
namespace {

constexpr size_t kIncomingWords = PlacedCiphertexts::wordsOf(packing::kWidth);

void place(uint32_t wire, uint32_t row, std::span<const uint32_t> ciphertext,
           std::vector<uint32_t> &placed) {
  placed.insert(placed.end(), ciphertext.begin(), ciphertext.end());
  placed.insert(placed.end(), {wire, row});
}

} // namespace

Packer::Packer(Engine &engine, const TfheParameters &set, Bootstrapper &bootstrapper)
    : engine(engine), set(set), bootstrapper(bootstrapper),
      toPacked(engine, set.width(), packing::kGadget, packing::kWords),
      fromPacked(engine, packing::kWidth, set.keySwitch, set.lweDimension + 1) {}

void Packer::useKeys(const RecordSource &source) {
  hasKeys = false;
  readPackingKey(toPacked.rows(), source, engine, toPacked.key());
  readSwitchKey(set, fromPacked.rows(), source, engine, fromPacked.key());
  hasKeys = true;
}

void Packer::requireKeys() const {
  if (!hasKeys)
    throw Error(Status::BadUsage, "packing needs the evaluation key, which has not been given");
}

void Packer::reserve(Wires reserved) {
  constexpr size_t kBits = packing::kMostAtOnce;
  wires = reserved;
  waiting.clear();
  waitingWires.clear();
  toPacked.reserve(kBits);
  fromPacked.reserve(kBits);
  outgoing = engine.allocateArray<uint32_t>(kBits * PlacedCiphertexts::wordsOf(set.width()));
  incoming = engine.allocateArray<uint32_t>(kBits * kIncomingWords);
  switched = engine.allocateArray<uint32_t>(kBits * packing::kWords);
}

std::vector<PackedRecord> Packer::pack(std::span<const uint32_t> outputs, uint32_t rows,
                                       std::span<const std::vector<uint32_t>> zeros) {
  requireKeys();
  const size_t words = set.width() + 1;
  const size_t mostWords = packing::kMostAtOnce * PlacedCiphertexts::wordsOf(set.width());
  const std::vector<uint32_t> noZero(words);
  std::vector<PackedRecord> records;
  std::vector<uint32_t> placed;
  placed.reserve(mostWords);
  for (size_t output = 0; output < outputs.size(); ++output)
    for (uint32_t row = 0; row < rows; ++row) {
      place(outputs[output], row,
            zeros.empty() ? std::span(noZero)
                          : std::span(zeros[output]).subspan(row * words, words),
            placed);
      if (placed.size() == mostWords || (output + 1 == outputs.size() && row + 1 == rows)) {
        packPart(placed, records);
        placed.clear();
      }
    }
  return records;
}

void Packer::packPart(std::span<const uint32_t> placed, std::vector<PackedRecord> &records) {
  const uint32_t bits = placed.size() / PlacedCiphertexts::wordsOf(set.width());
  const uint32_t count = packing::ciphertexts(bits);
  engine.copyBytes(placed.data(), outgoing.get(), placed.size_bytes());
  toPacked.apply(Results{{outgoing.get(), set.width(), wires}, set.cells}, 0, bits, switched.get());
  // The zeros have been read, so the sums may take their place.
  engine.runWordOp("pack", SumTurned{switched.get(), bits, outgoing.get()}, count);
  std::vector<uint32_t> sums(size_t{count} * packing::kWords);
  engine.copyBytes(outgoing.get(), sums.data(), sums.size() * sizeof(uint32_t));
  for (uint32_t i = 0; i < count; ++i)
    records.push_back(roundPacked(std::span(sums).subspan(size_t{i} * packing::kWords),
                                  std::min(packing::kDegree, bits - i * packing::kDegree)));
}

void Packer::unpack(uint32_t wire, std::span<const uint32_t> record) {
  requireKeys();
  // An evaluation that failed may have left this wire waiting, and one launch has no order.
  if (waitingWires.contains(wire))
    finishUnpacking();
  constexpr size_t kWords = packing::kWidth + 1;
  for (uint32_t row = 0; row < record.size() / kWords; ++row) {
    place(wire, row, record.subspan(row * kWords, kWords), waiting);
    waitingWires.insert(wire);
    if (waiting.size() == packing::kMostAtOnce * kIncomingWords)
      finishUnpacking();
  }
}

void Packer::finishUnpacking() {
  if (waiting.empty())
    return;
  const uint32_t bits = waiting.size() / kIncomingWords;
  engine.copyBytes(waiting.data(), incoming.get(), waiting.size() * sizeof(uint32_t));
  waiting.clear();
  waitingWires.clear();
  bootstrapper.unpack({{incoming.get(), packing::kWidth, wires}, set.degree, set.cells}, bits,
                      fromPacked);
}

} // namespace ringsmith::tfhe
