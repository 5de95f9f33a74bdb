// The kernels that take bits out of BGV's slots, modulo Phi_m for a prime m and modulo one prime.
// Item i of a launch is slot `i % slots` of wire `i / slots`, each counted from the launch's first.
#pragma once

#include "runtime/schemes/tfhe/Batches.h"
#include "runtime/schemes/tfhe/TorusScale.h"

namespace ringsmith::tfhe {

/// The plaintexts with a 1 in one slot and 0 in all others, from `bits::SlotTables`.
struct Selectors {
  const Word *cosetOf;
  const Word *traces;
  Word traceOfOne;
  uint32_t shift;
  uint32_t dimension;

  /// Coefficient k modulo Phi_m, which is 0 or 1.
  [[nodiscard]] RINGSMITH_HOST_DEVICE Word at(uint32_t slot, uint32_t k) const {
    return k < dimension ? unreduced(slot, k) ^ unreduced(slot, dimension) : 0;
  }

private:
  [[nodiscard]] RINGSMITH_HOST_DEVICE Word unreduced(uint32_t slot, uint32_t k) const {
    const uint32_t bit = cosetOf[k] + slot + shift;
    return (k == 0 ? traceOfOne : traces[bit / 32] >> bit % 32) & 1;
  }
};

/// A row for each slot from `firstSlot` on, and a column for each word of a unit.
struct WriteSelectors {
  Selectors selectors;
  uint32_t firstSlot;
  uint32_t unitWords;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t row, size_t k) const {
    to[row * unitWords + k] = selectors.at(firstSlot + row, k);
  }
};

/// Both polynomials of each item's wire times its selector, from NTT form to product form. A row
/// for each item.
struct SelectSlots {
  Modulus prime;
  uint32_t nttSize;
  uint32_t slots;
  const Word *selectors;
  const Word *wires;
  Word *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t item, size_t i) const {
    const DoubleWord selector = selectors[item % slots * nttSize + i];
    for (size_t poly = 0; poly < 2; ++poly)
      to[(2 * item + poly) * nttSize + i] =
          montgomeryReduce(selector * wires[(2 * (item / slots) + poly) * nttSize + i], prime);
  }
};

/// One coefficient of the phase of each item, as `PlacedCiphertexts` under the m words of BGV's
/// secret. Modulo Phi_m, coefficient p of c1 s is that modulo X^m - 1 less the last. A row for each
/// item, and a column for each word of its mask.
struct SampleSlots {
  TorusScale scale;
  uint32_t index; ///< m.
  uint32_t unitWords;
  uint32_t slots;
  const Word *positions; ///< For each slot, a coefficient p at which its selector is 1.
  const Word *products;
  uint32_t firstWire;
  uint32_t firstRow;
  uint32_t *to;

  RINGSMITH_HOST_DEVICE void operator()(size_t item, size_t k) const {
    const uint32_t position = positions[item % slots];
    const Word *c0 = products + 2 * item * unitWords;
    const auto c1 = [&](uint32_t i) { return i + 1 == index ? 0 : scale(c0[unitWords + i]); };
    uint32_t *sample = to + item * PlacedCiphertexts::wordsOf(index);
    // BGV adds c1 s to c0, and TFHE subtracts it.
    sample[k] = c1(index - 1 - k) - c1(position >= k ? position - k : position + index - k);
    if (k != 0)
      return;
    sample[index] = scale(c0[position]);
    sample[index + 1] = firstWire + item / slots;
    sample[index + 2] = firstRow + item % slots;
  }
};

} // namespace ringsmith::tfhe
