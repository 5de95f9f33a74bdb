// On a decomposition ring, the slots are the transform's values modulo 2.
#include "runtime/device/SecretBuffer.h"
#include "runtime/ring/Transfer.h"
#include "runtime/ring/periods/Periods.h"
#include "runtime/rlwe/Scheme.h"
#include "runtime/rlwe/slots/BitKernels.h"
#include "runtime/rlwe/slots/SlotCodec.h"

#include <numeric>

namespace ringsmith::bits {
namespace {

class PeriodCodec final : public SlotCodec {
public:
  PeriodCodec(Backend &backend, const Ring &ring)
      : backend(backend), dimension(ring.dimension()), rowLength(ring.rowLength()),
        rows(dimension / rowLength), rowWords((rowLength + 31) / 32),
        packedWords(packedSlotWords(ring)) {
    const periods::AxisMatrices first = periods::makeMatrices(ring.axes()[0], periods::kWholeWord);
    const periods::AxisMatrices second = periods::makeMatrices(ring.axes()[1], periods::kWholeWord);
    decoding = uploadParities(first.forward, second.forward);
    encoding = uploadParities(first.inverse, second.inverse);
    std::vector<Word> inOrder(32 * packedWords);
    std::iota(inOrder.begin(), inOrder.end(), 0);
    positions = upload(backend, inOrder);
    reserve(1);
  }

  void addEncoding(const Word *bits, Word *small) override {
    backend.copy(bits, packed.get(), packedWords);
    transform(encoding, 1, small);
  }

  const Word *encodeMany(const Word *bits, uint32_t count) override {
    reserve(count);
    backend.copy(bits, packed.get(), size_t{count} * packedWords);
    transform(encoding, count, values.get());
    return values.get();
  }

  uint32_t toDecodingBasis(Word * /*limb*/, Word /*q*/) override { return dimension; }

  void decode(Word *coordinates, Word *slots) override {
    backend.run(overGrid(1, packedWords,
                         GatherBits{coordinates, positions.get(), dimension, packed.get()}));
    transform(decoding, 1, values.get());
    backend.copy(values.get(), slots, dimension);
  }

private:
  struct Parities {
    Buffer alongRows;    ///< Packed, as `CirculantProduct` takes them.
    Buffer alongColumns; ///< As `MixPackedRows` takes them.
  };

  Parities uploadParities(std::span<const uint64_t> first, std::span<const uint64_t> second) {
    std::vector<Word> bits(2 * rowWords + 1);
    for (size_t i = 0; i < 32 * bits.size(); ++i)
      bits[i / 32] |= static_cast<Word>(first[i % rowLength] % 2) << i % 32;
    std::vector<Word> masks(2 * rows);
    for (size_t i = 0; i < masks.size(); ++i)
      masks[i] = 0 - static_cast<Word>(second[i % rows] % 2);
    return {upload(backend, bits), upload(backend, masks)};
  }

  void reserve(uint32_t count) {
    if (count <= room)
      return;
    room = count;
    packed = allocateSecret(backend, size_t{count} * packedWords + 1);
    mixed = allocateSecret(backend, size_t{count} * rows * rowWords);
    values = allocateSecret(backend, size_t{count} * dimension);
  }

  /// From `packed` to a word for each bit.
  void transform(const Parities &matrices, uint32_t count, Word *to) {
    backend.run(overGrid(size_t{count} * rows, rowWords,
                         MixPackedRows{packed.get(), packedWords, matrices.alongColumns.get(), rows,
                                       rowLength, mixed.get()}));
    backend.run(overGrid(size_t{count} * rows, rowLength,
                         CirculantProduct{mixed.get(), rowWords, matrices.alongRows.get(), 0,
                                          nullptr, to, rowLength}));
  }

  Backend &backend;
  uint32_t dimension;
  uint32_t rowLength;
  uint32_t rows;
  uint32_t rowWords;
  uint32_t packedWords;
  Parities decoding;
  Parities encoding;
  Buffer positions;
  uint32_t room = 0; ///< The messages that the next three hold.
  Buffer packed;
  Buffer mixed;
  Buffer values;
};

} // namespace

std::unique_ptr<SlotCodec> openPeriodCodec(Backend &backend, const Ring &ring) {
  return std::make_unique<PeriodCodec>(backend, ring);
}

} // namespace ringsmith::bits
