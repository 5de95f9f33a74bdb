#pragma once

#include "runtime/common/params/Primes.h"

namespace ringsmith {

/// Turns the bits in BGV's slots into the wires of a `GateScheme`, which must outlive it. Failures
/// throw Error.
class SlotSwitcher {
public:
  virtual ~SlotSwitcher() = default;

  /// Keeps a ciphertext for that wire: c0 and c1, each with a limb for each of `primes`.
  virtual void load(uint32_t wire, std::span<const uint32_t> ciphertext,
                    std::span<const Prime> primes) = 0;
  /// Bootstraps a run of the slots of each of them into its wire, as the rows from `firstRow` on.
  virtual void switchSlots(uint32_t firstSlot, uint32_t slots, uint32_t firstRow) = 0;
};

} // namespace ringsmith
