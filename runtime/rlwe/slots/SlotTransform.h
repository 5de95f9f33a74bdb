// The transform between the coefficients and the slots of a plaintext on a power-of-two ring.
#pragma once

#include "runtime/ring/Backend.h"
#include "runtime/ring/Twiddles.h"
#include "runtime/rlwe/slots/TransformKernels.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace ringsmith {

inline uint32_t reverseBits(uint32_t value, unsigned bits) {
  uint32_t reversed = 0;
  for (unsigned bit = 0; bit < bits; ++bit)
    reversed |= (value >> bit & 1) << (bits - 1 - bit);
  return reversed;
}

/// Where each of the first `slots` slots lies after the negacyclic transform of `makeTwiddles`. Its
/// last layer's block j, from N to 2N - 1, is the value at the root to the power bitreverse(j). The
/// first N / 2 slots fill the first half, which is the transform that starts at block 2.
inline std::vector<uint32_t> slotPositions(const Ring &ring, uint32_t slots) {
  std::vector<uint32_t> positions(slots);
  uint32_t power = 1;
  for (uint32_t slot = 0; slot < slots; ++slot, power = 5 * power % ring.index())
    positions[slot] = reverseBits(slot < ring.dimension() / 2 ? power : ring.index() - power,
                                  ring.logRootOrder()) -
                      ring.dimension();
  return positions;
}

/// Entry 2^l + b is the twiddle that `makeTwiddles` would give block b of layer l below block 2.
inline std::vector<ComplexDouble> makeComplexTwiddles(const Ring &ring) {
  std::vector<ComplexDouble> twiddles(ring.dimension() / 2);
  for (uint32_t entry = 1; entry < twiddles.size(); ++entry) {
    const uint32_t power = reverseBits(entry + std::bit_floor(entry), ring.logNttSize());
    const long double angle = std::numbers::pi_v<long double> * power / ring.dimension();
    twiddles[entry] = {static_cast<double>(std::cos(angle)), static_cast<double>(std::sin(angle))};
  }
  return twiddles;
}

/// Transforms `rows` rows of 2^logSize values in place. The inverse does not divide by their
/// number.
template <typename Field>
void transform(Backend &backend, const Field &field, Direction direction, size_t rows,
               uint32_t logSize, typename Field::Value *values) {
  constexpr uint32_t kLayers = TransformLayers<Field>::kLayers;
  const uint32_t passes = (logSize + kLayers - 1) / kLayers;
  const bool isInverse = direction == Direction::Inverse;
  for (uint32_t pass = 0; pass < passes; ++pass) {
    const uint32_t layer = kLayers * (isInverse ? passes - 1 - pass : pass);
    const uint32_t first = std::min(layer, logSize - kLayers);
    backend.run(
        overGrid(rows, size_t{1} << (logSize - kLayers),
                 TransformLayers<Field>{field, logSize, first, layer - first, isInverse, values}));
  }
}

} // namespace ringsmith
