// Totals over the rows under a scheme of gates, as `RowFold` describes.
#pragma once

#include "runtime/common/manifest/Manifest.h"
#include "runtime/schemes/GateScheme.h"

#include <functional>

namespace ringsmith {

/// Keeps the states of the rows so far. Neighbours merge, so the rows' order is kept.
class Folder {
public:
  /// Makes the launches from `first` up to `end`, on so many rows.
  using Launch = std::function<void(uint64_t first, uint64_t end, uint32_t rows)>;

  Folder(const Manifest &manifest, GateScheme &scheme, Launch launch);

  /// Takes the states that the first run has made of a batch, and merges all into one. After the
  /// last batch, that gives the outputs.
  void add(Batch batch);
  /// As `Engine::exchangeTotals`.
  std::vector<uint32_t> exchange(std::span<const uint32_t> others);

private:
  [[nodiscard]] size_t count() const { return states.size() / stateWords; }
  /// Replaces so many states from `first` on by the rows of `wires`.
  void store(std::span<const CiphertextPlace> wires, size_t first, uint32_t rows);
  /// Loads every other state from `first` on.
  void load(std::span<const CiphertextPlace> wires, size_t first, uint32_t rows);
  void halve(uint32_t mostRows);

  const Manifest &manifest;
  GateScheme &scheme;
  Launch launch;
  size_t bitWords;
  size_t stateWords;
  std::vector<uint32_t> states; ///< [state][bit], each a record of one row.
};

} // namespace ringsmith
