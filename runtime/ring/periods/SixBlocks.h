// Splits the long axis into 8 products of a sixth of its length, where the schoolbook takes 36.
//
// In blocks, the matrix is cyclic of order 6 = 2 x 3. Order 2 splits into a sum and a difference.
// Order 3 takes four products: one of the sum of its blocks, and three of their differences. That
// needs only additions, so it serves every prime. `splitLongAxis` has the matrices that go with it.
//
// `Value` is a word or a vector of them, and `reduce` is `reduceOnce` with the bound q.
#pragma once

#include "runtime/common/support/HostDevice.h"

namespace ringsmith::periods {

inline constexpr unsigned kBlocks = 6;
inline constexpr unsigned kBlockProducts = 8;

/// The block that is `half` modulo 2 and `third` modulo 3.
RINGSMITH_HOST_DEVICE constexpr unsigned blockAt(unsigned half, unsigned third) {
  return (3 * half + 4 * third) % kBlocks;
}

// NOLINTBEGIN(modernize-avoid-c-arrays): for device code.

/// From one value of each block, in [0, q), to one operand of each product, in [0, 2q).
template <typename Value, typename Reduce>
RINGSMITH_HOST_DEVICE void splitBlocks(const Value (&x)[kBlocks], Value (&operands)[kBlockProducts],
                                       Value q, const Reduce &reduce) {
  for (unsigned sign = 0; sign < 2; ++sign) {
    Value u[3];
    for (unsigned i = 0; i < 3; ++i)
      u[i] = reduce(x[blockAt(0, i)] + (sign == 0 ? x[blockAt(1, i)] : q - x[blockAt(1, i)]));
    operands[4 * sign] = reduce(u[0] + u[1]) + u[2];
    for (unsigned k = 0; k < 3; ++k)
      operands[4 * sign + 1 + k] = u[(k + 1) % 3] - u[(k + 2) % 3] + q;
  }
}

/// From one value of each product to one of each block, all in [0, q).
template <typename Value, typename Reduce>
RINGSMITH_HOST_DEVICE void joinBlocks(const Value (&products)[kBlockProducts], Value (&y)[kBlocks],
                                      Value q, const Reduce &reduce) {
  for (unsigned i = 0; i < 3; ++i) {
    Value v[2];
    for (unsigned sign = 0; sign < 2; ++sign) {
      const Value *p = products + 4 * sign;
      v[sign] = reduce(reduce(p[0] + p[1 + (i + 2) % 3]) - p[1 + (i + 1) % 3] + q);
    }
    y[blockAt(0, i)] = reduce(v[0] + v[1]);
    y[blockAt(1, i)] = reduce(v[0] - v[1] + q);
  }
}

// NOLINTEND(modernize-avoid-c-arrays)

} // namespace ringsmith::periods
