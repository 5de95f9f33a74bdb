#pragma once

#include "runtime/ring/Backend.h"

namespace ringsmith::bits {

/// Moves bits into and out of the slots of a ring, on a back end.
class SlotCodec {
public:
  virtual ~SlotCodec() = default;

  /// Puts into a small polynomial of zeros the plaintext, with coefficients 0 and 1, of packed bits
  /// on the host.
  virtual void addEncoding(const Word *bits, Word *small) = 0;
  /// The plaintexts of several messages, on the back end until the next call. Null if the codec
  /// takes only one at a time.
  virtual const Word *encodeMany(const Word * /*bits*/, uint32_t /*count*/) { return nullptr; }
  /// Rewrites one limb in coefficient form, which has room for two units, in a basis where small
  /// noise has small coordinates. Returns how many words that takes.
  virtual uint32_t toDecodingBasis(Word *limb, Word q) = 0;
  /// Writes to the host a word for each slot of the plaintext in bit 0 of those words, which it may
  /// change.
  virtual void decode(Word *coordinates, Word *slots) = 0;
};

std::unique_ptr<SlotCodec> openPrimeCodec(Backend &backend, const Ring &ring);
std::unique_ptr<SlotCodec> openCompositeCodec(Backend &backend, const Ring &ring);
std::unique_ptr<SlotCodec> openPeriodCodec(Backend &backend, const Ring &ring);

inline std::unique_ptr<SlotCodec> openCodec(Backend &backend, const Ring &ring) {
  return (ring.isDecomposition() ? openPeriodCodec
          : ring.isComposite()   ? openCompositeCodec
                                 : openPrimeCodec)(backend, ring);
}

} // namespace ringsmith::bits
