#pragma once

#include "runtime/common/manifest/Manifest.h"
#include "runtime/program/files/Records.h"
#include "runtime/schemes/GateScheme.h"

namespace ringsmith {

/// The sanitized outputs of one batch, packed if the parameters say so.
class ResultWires {
public:
  /// Both must outlive it.
  ResultWires(const Manifest &manifest, GateScheme &scheme) : manifest(manifest), scheme(scheme) {}

  /// From the scheme's wires, as they will be when its launches end.
  void make(uint32_t batchRows);

  void write(RecordWriter &file) const;
  /// As a `CiphertextStream` of that file would give them.
  void forEachWire(const std::function<void(const CiphertextRecord &)> &use) const;

  /// The noise of each row of the first wire, and the logarithm of its bound.
  [[nodiscard]] std::vector<double> measureFirst() const;
  [[nodiscard]] double log2Bound() const;

private:
  [[nodiscard]] bool packs() const;
  [[nodiscard]] PackedWires openPacked() const;

  const Manifest &manifest;
  GateScheme &scheme;
  uint32_t rows = 0;
  std::vector<std::vector<uint32_t>> wires; ///< Only the zeros, if the results are packed.
  std::vector<PackedRecord> packed;
};

} // namespace ringsmith
