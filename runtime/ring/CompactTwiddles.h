// Twiddles in a few kilobytes a prime, after Shen et al., "CARM" (2023).
//
// Bit reversal adds over disjoint bits, so in the table t of `makeTwiddles`,
// t[512 h + l] = t[512 h] t[l]. A compact table is the first 512 entries of t, then a word for each
// h: t[512 h] times 2^32.
#pragma once

#include "runtime/common/manifest/CompactTwiddleSize.h"
#include "runtime/ring/Modular.h"

#include <span>
#include <vector>

namespace ringsmith {

inline std::vector<ShoupFactor> compactTwiddles(std::span<const ShoupFactor> full, Word q) {
  std::vector<ShoupFactor> table(full.begin(), full.begin() + kLowTwiddles);
  for (size_t high = 0; high < full.size(); high += 2 * kLowTwiddles)
    table.push_back(
        {toMontgomery(full[high].value, q), toMontgomery(full[high + kLowTwiddles].value, q)});
  table.resize(compactTwiddleEntries(full.size()));
  return table;
}

/// Entry `index` of the full table, to the bit.
RINGSMITH_HOST_DEVICE inline ShoupFactor expandTwiddle(const ShoupFactor *compact, uint32_t index,
                                                       Modulus q) {
  const uint32_t high = index / kLowTwiddles;
  const ShoupFactor pair = compact[kLowTwiddles + high / 2];
  // w 2^32 = scaled q + remainder, so the division that gives `scaled` is exact modulo 2^32. The
  // remainder is never 0, so it carries into w.
  const Word remainder =
      mulMod(high % 2 == 0 ? pair.value : pair.scaled, compact[index % kLowTwiddles], q.value);
  const Word scaled = (0 - remainder) * q.inverse;
  return {mulHigh(scaled, q.value) + 1, scaled};
}

} // namespace ringsmith
