#pragma once

#include "runtime/common/params/Torus.h"
#include "runtime/rlwe/KeyRecords.h"
#include "runtime/rlwe/Random.h"

#include <memory>

namespace ringsmith::tfhe {

/// Programmable bootstrapping of LWE ciphertexts that come from another scheme.
///
/// A ciphertext is its mask a and then its body b, in 32-bit words, with the phase b - <a, s>.
/// Ciphertexts lie one after another in the memory of the device, which any back end on that device
/// may have allocated. Each call has finished when it returns.
class TableLookup {
public:
  virtual ~TableLookup() = default;

  /// Draws a short key and a GLWE key, and writes the keys that switch from `source` to the first
  /// and bootstrap to the second. `source` is signed words. Returns the bits of the GLWE key.
  virtual SecretVector<uint32_t> makeKeys(std::span<const uint32_t> source,
                                          const RecordSink &sink) = 0;
  virtual void useKeys(const RecordSource &source) = 0;

  /// From the source's key to the short one.
  virtual void switchKeys(const uint32_t *from, uint32_t *to, uint32_t count) = 0;
  /// From the short key to the GLWE key. A phase in [i, i + 1) / 2N, give or take the noise of
  /// `modSwitchVariance`, becomes table[i] for i < N and otherwise -table[i - N]. `table` is host
  /// memory.
  virtual void rotate(const uint32_t *from, std::span<const uint32_t> table, uint32_t *to,
                      uint32_t count) = 0;

  [[nodiscard]] virtual size_t peakBytes() const = 0;
};

/// `gadget` is that of the switch from the source's key. `mostAtOnce` bounds `count`.
std::unique_ptr<TableLookup> openTableLookup(const TfheParameters &set, uint32_t sourceDimension,
                                             Gadget gadget, uint32_t mostAtOnce, bool onGpu,
                                             SecretRandom random);

} // namespace ringsmith::tfhe
