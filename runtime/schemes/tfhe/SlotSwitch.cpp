#include "runtime/schemes/tfhe/SlotSwitch.h"

#include "runtime/schemes/tfhe/EvalKeys.h"

namespace ringsmith::tfhe {

SlotSwitch::SlotSwitch(Engine &engine, const TfheParameters &set, Bootstrapper &bootstrapper,
                       Backend &backend, const SwitchSource &from, const RecordSource &key,
                       Wires wires, uint32_t wireCount)
    : engine(engine), set(set), bootstrapper(bootstrapper), wires(wires),
      extractor(backend, slot_switching::workingParameters(from.ring), wireCount),
      switcher(engine, from.dimension(), from.gadget, set.lweDimension + 1) {
  readSwitchKey(set, switcher.rows(), key, engine, switcher.key());
  switcher.reserve(slot_switching::kMostAtOnce);
}

void SlotSwitch::switchSlots(uint32_t firstSlot, uint32_t slots, uint32_t firstRow) {
  extractor.extract(firstSlot, slots, firstRow, [&](const uint32_t *placed, uint32_t count) {
    bootstrapper.unpack({{placed, switcher.dimension, wires}, set.degree, set.cells}, count,
                        switcher);
    engine.synchronize();
  });
}

} // namespace ringsmith::tfhe
