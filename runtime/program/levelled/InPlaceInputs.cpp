#include "runtime/program/levelled/InPlaceInputs.h"

#include <algorithm>

namespace ringsmith {

InPlaceInputs::InPlaceInputs(const Manifest &manifest)
    : reads(manifest.inputReads), isAllowed(manifest.inputs.size()),
      offsets(2 * manifest.inputs.size()) {
  for (const InputRead &read : reads)
    isAllowed[read.poly / 2] = true;
}

void InPlaceInputs::set(size_t input, std::array<Offset, 2> polys) {
  std::ranges::copy(polys, &offsets[2 * input]);
}

std::span<const InputRead> InPlaceInputs::readsOf(uint64_t launch) const {
  return std::ranges::equal_range(reads, launch, {}, &InputRead::launch);
}

void InPlaceInputs::skipTransforms(uint64_t launch, std::vector<PolyMove> &moves) const {
  for (const InputRead &read : readsOf(launch))
    if (offsets[read.poly])
      moves[read.entry].from = nullptr;
  std::erase_if(moves, [](const PolyMove &move) { return move.from == nullptr; });
}

void InPlaceInputs::redirect(uint64_t launch, Backend &backend, const uint32_t *table,
                             uint32_t first) {
  const std::span<const InputRead> own = readsOf(launch);
  if (std::ranges::any_of(own,
                          [&](const InputRead &read) { return offsets[read.poly].has_value(); }))
    redirected.insert(launch);
  else if (redirected.erase(launch) == 0)
    return;
  std::vector<uint32_t> rows(table + first, table + first + own.back().entry + 1);
  for (const InputRead &read : own)
    if (const Offset offset = offsets[read.poly])
      rows[read.entry] = static_cast<uint32_t>(*offset);
  backend.editTable(first, rows);
}

} // namespace ringsmith
