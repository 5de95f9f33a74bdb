#include "runtime/schemes/tfhe/cuda/Layouts.h"

#include "runtime/schemes/tfhe/cuda/BundleRing.h"
#include "runtime/schemes/tfhe/cuda/KeySwitch.h"

namespace ringsmith::tfhe {

void layOutSwitchRows(std::span<uint32_t> rows, uint32_t columns) {
  const std::vector<uint32_t> plain(rows.begin(), rows.end());
  for (uint32_t row = 0; row < rows.size() / columns; row += 4)
    for (uint32_t column = 0; column < columns; ++column)
      for (uint32_t byte = 0; byte < 4; ++byte) {
        uint32_t word = 0;
        for (uint32_t i = 0; i < 4; ++i)
          word |= (plain[(row + i) * columns + column] >> 8 * byte & 0xff) << 8 * i;
        rows[4 * KeySwitch::placeInKey(row, column, byte, columns) + row % 16 / 4] = word;
      }
}

/// For each group, each slice of it as `Bundlers` stage it.
static std::vector<Point> layOutGroups(std::span<const Point> spectra, BundleLayout layout) {
  constexpr uint32_t kPolys = BundleLayout::kPolys;
  constexpr uint32_t kSlicePoints = BundleLayout::kSlicePoints;
  const size_t points = layout.points();
  const size_t groupPoints = points * kPolys * kPatterns;
  std::vector<Point> laidOut(spectra.size());
  for (size_t group = 0; group < spectra.size(); group += groupPoints)
    for (uint32_t position = 0; position < points; ++position) {
      const Point *from = &spectra[group + layout.leafAt(position)];
      Point *to = &laidOut[group + position / kSlicePoints * BundleLayout::kSliceKeyPoints +
                           position % kSlicePoints];
      for (uint32_t poly = 0; poly < kPolys * kPatterns; ++poly)
        to[BundleLayout::placeInSlice(poly / kPolys, poly / 2 % 2, poly % 2)] = from[poly * points];
    }
  return laidOut;
}

std::vector<Point> layOutSpectra(std::span<const Point> spectra, const TfheParameters &set) {
  const uint32_t degree = set.degree;
  if (set.isMultiBit)
    return layOutGroups(spectra, {degree});
  const uint32_t radix = rotationRadix(degree);
  const uint32_t threads = radix * radix;
  const uint32_t leaves = degree / 2 / threads;
  std::vector<Point> laidOut(spectra.size());
  const Point *from = spectra.data();
  for (size_t first = 0; first < spectra.size(); first += degree / 2)
    for (uint32_t row = 0; row < radix; ++row)
      for (uint32_t thread = row; thread < threads; thread += radix)
        for (uint32_t leaf = 0; leaf < leaves; ++leaf)
          laidOut[first + leaf * threads + thread] = *from++;
  return laidOut;
}

RotationRoots layOutRoots(std::span<const Point> roots, const Point *onDevice) {
  RotationRoots laidOut{onDevice, {}};
  for (uint32_t slot = 0; slot < laidOut.first.size(); ++slot)
    laidOut.first[slot] = roots[nodeInSlot(1, slot)];
  return laidOut;
}

} // namespace ringsmith::tfhe
