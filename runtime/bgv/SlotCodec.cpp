#include "runtime/bgv/SlotCodec.h"

#include "runtime/ring/Transfer.h"
#include "runtime/scheme/Scheme.h"
#include "runtime/scheme/SecretBuffer.h"

namespace ringsmith::bgv {

SlotCodec::SlotCodec(Backend &backend, const Ring &ring, const SlotTables &tables)
    : backend(backend), ring(ring), packedWords(packedSlotWords(ring)),
      encodingShift(tables.encodingShift), cosetOf(upload(backend, tables.cosetOf)),
      representatives(upload(backend, tables.representatives)),
      traces(upload(backend, tables.traces)), traceOfOne(upload(backend, tables.traceOfOne)),
      packed(allocateSecret(backend, packedWords)),
      values(allocateSecret(backend, ring.slots() + 1)) {}

void SlotCodec::addEncoding(const Word *bits, Word *small) {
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

void SlotCodec::decode(const Word *coefficients, Word *slots) {
  backend.run(
      overGrid(1, packedWords,
               GatherBits{coefficients, representatives.get(), ring.dimension(), packed.get()}));
  backend.run(overGrid(
      1, ring.slots(),
      CirculantProduct{packed.get(), packedWords, traces.get(), 0, coefficients, values.get()}));
  backend.copy(values.get(), slots, ring.slots());
}

} // namespace ringsmith::bgv
