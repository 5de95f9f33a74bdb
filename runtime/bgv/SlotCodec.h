#pragma once

#include "runtime/bgv/SlotTables.h"
#include "runtime/ring/Backend.h"

namespace ringsmith::bgv {

/// Applies `SlotTables` on a back end.
class SlotCodec {
public:
  SlotCodec(Backend &backend, const Ring &ring) : SlotCodec(backend, ring, makeSlotTables(ring)) {}

  /// Adds to a small polynomial the plaintext, with coefficients 0 and 1, of packed bits on the
  /// host.
  void addEncoding(const Word *bits, Word *small);
  /// Writes to the host a word for each slot of the plaintext in bit 0 of `coefficients`.
  void decode(const Word *coefficients, Word *slots);

private:
  SlotCodec(Backend &backend, const Ring &ring, const SlotTables &tables);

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

} // namespace ringsmith::bgv
