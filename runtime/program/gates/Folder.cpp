#include "runtime/program/gates/Folder.h"

#include "runtime/common/support/Error.h"

#include <algorithm>
#include <utility>

namespace ringsmith {

Folder::Folder(const Manifest &manifest, GateScheme &scheme, Launch launch)
    : manifest(manifest), scheme(scheme), launch(std::move(launch)),
      bitWords(manifest.gates.value().recordWords(WireLayout::Evaluated, 1)),
      stateWords(bitWords * manifest.fold.made.size()) {}

void Folder::store(std::span<const CiphertextPlace> wires, size_t first, uint32_t rows) {
  for (size_t bit = 0; bit < wires.size(); ++bit) {
    const std::vector<uint32_t> record = scheme.store(wires[bit].polys[0].offset, rows);
    for (size_t row = 0; row < rows; ++row)
      std::copy_n(&record[row * bitWords], bitWords,
                  &states[(first + row) * stateWords + bit * bitWords]);
  }
}

void Folder::load(std::span<const CiphertextPlace> wires, size_t first, uint32_t rows) {
  std::vector<uint32_t> record(rows * bitWords);
  for (size_t bit = 0; bit < wires.size(); ++bit) {
    if (wires[bit].limbs == 0)
      continue;
    for (size_t row = 0; row < rows; ++row)
      std::copy_n(&states[(first + 2 * row) * stateWords + bit * bitWords], bitWords,
                  &record[row * bitWords]);
    scheme.load(wires[bit].polys[0].offset, record, WireLayout::Evaluated, rows);
  }
}

void Folder::halve(uint32_t mostRows) {
  const RowFold &fold = manifest.fold;
  const size_t pairs = count() / 2;
  for (size_t done = 0; done < pairs; done += mostRows) {
    const auto rows = static_cast<uint32_t>(std::min<size_t>(pairs - done, mostRows));
    load(fold.earlier, 2 * done, rows);
    load(fold.later, 2 * done + 1, rows);
    launch(fold.firstMerging, fold.firstFinal, rows);
    store(fold.merged, done, rows);
  }
  const auto merged = static_cast<ptrdiff_t>(pairs * stateWords);
  states.erase(states.begin() + merged, states.begin() + 2 * merged);
}

void Folder::add(Batch batch) {
  const size_t before = count();
  states.resize((before + batch.rows) * stateWords);
  store(manifest.fold.made, before, batch.rows);
  while (count() > 1)
    halve(batch.rows); // A constant wire has only the rows of the batch.
  if (batch.index + 1 != batch.count)
    return;
  load(manifest.fold.total, 0, 1);
  launch(manifest.fold.firstFinal, manifest.statistics.kernelLaunches, 1);
}

std::vector<uint32_t> Folder::exchange(std::span<const uint32_t> others) {
  if (others.size() % stateWords != 0)
    throw Error(Status::BadInput, "the totals do not have the size of this circuit's");
  return std::exchange(states, {others.begin(), others.end()});
}

} // namespace ringsmith
