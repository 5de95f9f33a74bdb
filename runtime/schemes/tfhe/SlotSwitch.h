#pragma once

#include "runtime/common/params/SlotSwitching.h"
#include "runtime/schemes/SlotSwitcher.h"
#include "runtime/schemes/tfhe/Bootstrapper.h"
#include "runtime/schemes/tfhe/SlotExtractor.h"

namespace ringsmith::tfhe {

/// Switches each extracted bit to the short key, and bootstraps it as a packed one is.
class SlotSwitch final : public SlotSwitcher {
public:
  /// Reads the records of `writeSwitchKey`. The back end is on the engine's device, and both must
  /// outlive this, as must the bootstrapper.
  SlotSwitch(Engine &engine, const TfheParameters &set, Bootstrapper &bootstrapper,
             Backend &backend, const SwitchSource &from, const RecordSource &key, Wires wires,
             uint32_t wireCount);

  void load(uint32_t wire, std::span<const uint32_t> ciphertext,
            std::span<const Prime> primes) override {
    extractor.load(wire, ciphertext, primes);
  }
  void switchSlots(uint32_t firstSlot, uint32_t slots, uint32_t firstRow) override;

private:
  Engine &engine;
  TfheParameters set;
  Bootstrapper &bootstrapper;
  Wires wires;
  SlotExtractor extractor;
  KeySwitcher switcher;
};

} // namespace ringsmith::tfhe
