#include "runtime/program/gates/ResultWires.h"

#include "runtime/common/params/TorusPacking.h"

#include <algorithm>
#include <cmath>

namespace ringsmith {

bool ResultWires::packs() const {
  return manifest.gates.value().resultLayout() == WireLayout::Packed;
}

// The host encrypts its zeros while a GPU is still at work on the gates.
void ResultWires::make(uint32_t batchRows) {
  rows = batchRows;
  const Sanitization &plan = manifest.sanitization;
  std::vector<uint32_t> outputs;
  outputs.reserve(manifest.outputs.size());
  for (const CiphertextPlace &place : manifest.outputs)
    outputs.push_back(place.polys[0].offset);
  wires.resize(outputs.size());
  if (plan.addsZero)
    scheme.encryptZeros(wires, rows, plan.torusFlood);
  if (packs()) {
    packed = scheme.pack(outputs, rows, wires);
    return;
  }
  for (size_t output = 0; output < wires.size(); ++output) {
    std::vector<uint32_t> record = scheme.store(outputs[output], rows);
    if (plan.addsZero)
      std::ranges::transform(record, wires[output], record.begin(), std::plus());
    wires[output] = std::move(record);
  }
}

void ResultWires::write(RecordWriter &file) const {
  if (packs())
    for (const PackedRecord &record : packed)
      file.write(record);
  else
    for (const std::vector<uint32_t> &record : wires)
      file.write(record);
}

PackedWires ResultWires::openPacked() const {
  return {wires.size(), rows,
          [next = packed.begin()](PackedRecord &record) mutable { record = *next++; }};
}

void ResultWires::forEachWire(const std::function<void(const CiphertextRecord &)> &use) const {
  PackedWires stream = openPacked();
  for (const std::vector<uint32_t> &record : wires)
    use(packs() ? CiphertextRecord{stream.next(), std::nullopt, WireLayout::Packed}
                : CiphertextRecord{record});
}

std::vector<double> ResultWires::measureFirst() const {
  return packs() ? scheme.measurePackedNoise(openPacked().next(), rows)
                 : scheme.measureNoise(wires.front(), rows);
}

double ResultWires::log2Bound() const {
  return packs() ? std::log2(tfhe::packing::kTrusted)
                 : manifest.sanitization.outputs.front().log2Noise;
}

} // namespace ringsmith
