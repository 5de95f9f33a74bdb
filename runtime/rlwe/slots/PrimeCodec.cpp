// Applies `SlotTables` on a back end.
#include "runtime/device/SecretBuffer.h"
#include "runtime/ring/Transfer.h"
#include "runtime/rlwe/Scheme.h"
#include "runtime/rlwe/slots/BitKernels.h"
#include "runtime/rlwe/slots/SlotCodec.h"
#include "runtime/rlwe/slots/SlotTables.h"

namespace ringsmith::bits {
namespace {

class PrimeCodec final : public SlotCodec {
public:
  PrimeCodec(Backend &backend, const Ring &ring, const SlotTables &tables)
      : backend(backend), ring(ring), packedWords(packedSlotWords(ring)),
        encodingShift(tables.encodingShift), cosetOf(upload(backend, tables.cosetOf)),
        representatives(upload(backend, tables.representatives)),
        traces(upload(backend, tables.traces)), traceOfOne(upload(backend, tables.traceOfOne)),
        packed(allocateSecret(backend, packedWords)),
        values(allocateSecret(backend, ring.slots() + 1)) {}

  void addEncoding(const Word *bits, Word *small) override {
    backend.copy(bits, packed.get(), packedWords);
    backend.run(overGrid(1, ring.slots(),
                         CirculantProduct{packed.get(), packedWords, traces.get(), encodingShift,
                                          nullptr, values.get()}));
    backend.run(overGrid(1, 1,
                         CirculantProduct{packed.get(), packedWords, traceOfOne.get(), 0, nullptr,
                                          values.get() + ring.slots()}));
    backend.run(overGrid(1, ring.dimension(),
                         AddCosetValues{values.get(), cosetOf.get(), ring.dimension(), small}));
  }

  uint32_t toDecodingBasis(Word * /*limb*/, Word /*q*/) override { return ring.dimension(); }

  void decode(Word *coordinates, Word *slots) override {
    backend.run(
        overGrid(1, packedWords,
                 GatherBits{coordinates, representatives.get(), ring.dimension(), packed.get()}));
    backend.run(overGrid(
        1, ring.slots(),
        CirculantProduct{packed.get(), packedWords, traces.get(), 0, coordinates, values.get()}));
    backend.copy(values.get(), slots, ring.slots());
  }

private:
  Backend &backend;
  Ring ring;
  uint32_t packedWords;
  uint32_t encodingShift;
  Buffer cosetOf;
  Buffer representatives;
  Buffer traces;
  Buffer traceOfOne;
  Buffer packed;
  Buffer values;
};

} // namespace

std::unique_ptr<SlotCodec> openPrimeCodec(Backend &backend, const Ring &ring) {
  return std::make_unique<PrimeCodec>(backend, ring, makeSlotTables(ring));
}

} // namespace ringsmith::bits
