// Include this between RINGSMITH_BEGIN_TARGET and RINGSMITH_END_TARGET, and after Kernels.h.
#pragma once

#include "runtime/ring/cpu/VectorConversion.h"
#include "runtime/ring/cpu/VectorKeyProduct.h"
#include "runtime/ring/cpu/VectorNtt.h"
#include "runtime/ring/cpu/VectorPeriods.h"

namespace ringsmith::cpu {

template <typename Isa>
void sumTiles(Modulus prime, std::span<const Word> weights, const Word *tiles, Word *to) {
  using L = Lanes<Isa>;
  constexpr size_t kGroup = 4;             // Vectors whose sums are in registers at once.
  constexpr size_t kTermsPerReduction = 4; // See `reduceHigh`.
  const auto q = L::broadcast(prime.value);
  for (size_t first = 0; first < kConversionTile; first += kGroup * L::kCount) {
    typename L::Sum sums[kGroup] = {}; // NOLINT(modernize-avoid-c-arrays)
    for (size_t i = 0; i < weights.size();) {
      for (const size_t end = std::min(i + kTermsPerReduction, weights.size()); i < end; ++i) {
#pragma GCC unroll 4
        for (size_t k = 0; k < kGroup; ++k)
          L::addScaled(sums[k], L::load(tiles + i * kConversionTile + first + k * L::kCount),
                       L::broadcast(weights[i]));
      }
#pragma GCC unroll 4
      for (typename L::Sum &sum : sums)
        L::reduceHigh(sum, q);
    }
#pragma GCC unroll 4
    for (size_t k = 0; k < kGroup; ++k)
      L::store(to + first + k * L::kCount,
               L::montgomeryReduce(sums[k], q, L::broadcast(prime.inverse)));
  }
}

template <typename Isa>
constexpr Kernels makeKernels(const char *name, InstructionSet instructions) {
  return {name,
          instructions,
          VectorNtt<Isa>::forward,
          VectorNtt<Isa>::inverse,
          reduceLimb<Isa>,
          VectorConversion<Isa>::convert,
          VectorKeyProduct<Isa>::multiply,
          VectorPeriods<Isa>::transform,
          VectorPeriods<Isa>::sumKeyProducts,
          sumTiles<Isa>};
}

} // namespace ringsmith::cpu
