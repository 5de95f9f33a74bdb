#pragma once

#include "runtime/common/manifest/Manifest.h"
#include "runtime/ring/Backend.h"

#include <set>

namespace ringsmith {

/// Lets the launches of `Manifest::inputReads` take inputs that lie outside the arena, in NTT form.
/// Those are then neither copied nor transformed.
class InPlaceInputs {
public:
  /// In units from the start of the arena.
  using Offset = std::optional<int32_t>;

  explicit InPlaceInputs(const Manifest &manifest);

  [[nodiscard]] bool allows(size_t input) const { return isAllowed[input]; }
  /// Holds until it is set again. A polynomial without an offset is read from the arena.
  void set(size_t input, std::array<Offset, 2> polys);

  /// Leaves out of a launch's transforms those that are done already.
  void skipTransforms(uint64_t launch, std::vector<PolyMove> &moves) const;
  /// Before a generated kernel, whose rows begin at entry `first` of the program's `table`.
  void redirect(uint64_t launch, Backend &backend, const uint32_t *table, uint32_t first);

private:
  [[nodiscard]] std::span<const InputRead> readsOf(uint64_t launch) const;

  std::span<const InputRead> reads;
  std::vector<bool> isAllowed;
  std::vector<Offset> offsets;   ///< By `InputRead::poly`.
  std::set<uint64_t> redirected; ///< The launches whose rows differ from the program's.
};

} // namespace ringsmith
