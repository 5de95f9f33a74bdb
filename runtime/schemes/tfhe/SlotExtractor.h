#pragma once

#include "runtime/ring/Backend.h"
#include "runtime/schemes/tfhe/SlotKernels.h"

namespace ringsmith::tfhe {

/// Makes an LWE ciphertext of each bit in BGV's slots, with the bit 1 as half a turn.
class SlotExtractor {
public:
  /// Takes so many `PlacedCiphertexts` from the device, and has finished with them on return.
  using Consumer = std::function<void(const uint32_t *placed, uint32_t count)>;

  /// The back end has `slot_switching::workingParameters`, and must outlive it.
  SlotExtractor(Backend &backend, const Parameters &working, uint32_t wires);

  /// Keeps a ciphertext as that wire: c0 and c1, each with a limb for each of `primes`.
  void load(uint32_t wire, std::span<const Word> ciphertext, std::span<const Prime> primes);
  /// A run of the slots of every wire, placed as the rows from `firstRow` on.
  void extract(uint32_t firstSlot, uint32_t slots, uint32_t firstRow, const Consumer &consume);

private:
  void prepareSelectors(uint32_t firstSlot, uint32_t slots);

  Backend &backend;
  Ring ring;
  Word prime;
  uint32_t wires;
  Buffer cosetOf;
  Buffer traces;
  Selectors selectors{};
  Buffer positions;
  Buffer wireValues; ///< This and the next are in NTT form.
  Buffer selectorValues;
  Buffer products;
  Buffer scratch;
  Buffer coefficients;
  Buffer samples;
};

} // namespace ringsmith::tfhe
