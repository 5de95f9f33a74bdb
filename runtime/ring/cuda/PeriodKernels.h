// A decomposition ring's transform on the tensor cores, as host code launches it.
//
// It is two passes. The one along the rows, the long axis, is next to coefficient form. The one
// along the columns is next to NTT form, and takes a key's product with it. Between the passes and
// in NTT form, rows are `Ring::alignedRowWords` apart.
#pragma once

#include "runtime/ring/Twiddles.h"
#include "runtime/ring/cuda/Kernels.h"

namespace ringsmith::gpu {

/// The long axes that have kernels: those of m1 = 8191 and 127.
inline constexpr uint32_t kRowLength = 630;
inline constexpr uint32_t kToyRowLength = 18;

/// A matrix is padded to two halves of so many steps of 8 rows, for a size that has a kernel.
RINGSMITH_HOST_DEVICE constexpr uint32_t halfSteps(uint32_t rows) {
  const uint32_t steps = (rows + 15) / 16;
  return steps <= 3 ? steps : steps <= 9 ? steps | 1 : 15;
}

/// The words of one matrix: [product of `splitInHalves`][byte of the result][entry]. Byte k of a
/// word is that byte of 2^8k times the entry, as in Fragments.h. The first product is
/// divided by 2^16, as it joins the upper bytes of the other two.
RINGSMITH_HOST_DEVICE constexpr uint32_t hankelWords(uint32_t steps) { return 3 * 4 * 16 * steps; }

struct alignas(8) PlanePrime {
  Word value;
  Word reciprocal; ///< 2^48 / q, rounded down.
};

struct DevicePeriods {
  const Modulus *primes;
  const PlanePrime *planePrimes;
  uint32_t allChain;
  uint32_t unitWords;
  uint32_t rowLength;
  uint32_t rowWords;
  uint32_t rows;
  /// By direction, for each prime: the matrices of SixBlocks.h, and the one of the short axis.
  const Word *rowMatrices[2];    // NOLINT(modernize-avoid-c-arrays): for device code.
  const Word *columnMatrices[2]; // NOLINT(modernize-avoid-c-arrays)
};

/// The limbs of each polynomial that a pass takes.
struct PassLimbs {
  Basis basis;
  uint32_t first = 0;
  /// A key switch's digits follow each other. With `ownLimbs`, digit j leaves out that many limbs
  /// from j * `ownLimbs` on.
  uint32_t digits = 1;
  uint32_t ownLimbs = 0;
};

/// Forward, it reads coefficient form; backward, it writes it. No polynomial stays in place.
void transformRows(const Queue &queue, const DevicePeriods &ring, Direction direction,
                   std::span<const PolyMove> polys, const PassLimbs &limbs);

/// A polynomial may stay in place, unless the pass `adds` to what is there.
void transformColumns(const Queue &queue, const DevicePeriods &ring, Direction direction,
                      std::span<const PolyMove> polys, Basis basis, bool adds = false);

/// The middle of one key switch. Its digits have had their pass along the rows.
struct PeriodKeyItem {
  Word *digits; ///< [digit][limb]. The two sums, halfway back, take the place of the first.
  const Word *products[3]; ///< c0, c1 and c2, or null. NOLINT(modernize-avoid-c-arrays)
  Word *kept[2]; ///< For the first `keptLimbs` of each sum. NOLINT(modernize-avoid-c-arrays)
};

/// The sums of `KeySwitchPlan`. Their first `keptLimbs` limbs stay in NTT form, times `keptScale`.
void multiplyByKey(const Queue &queue, const DevicePeriods &ring,
                   std::span<const PeriodKeyItem> items, const Word *key, const KeyProduct &product,
                   uint32_t keptLimbs, const ShoupFactor *keptScale);

} // namespace ringsmith::gpu
