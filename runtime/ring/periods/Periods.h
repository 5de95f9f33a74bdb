// The Gaussian periods of one axis of a decomposition ring.
//
// With y the least primitive root modulo m and z a root of unity of order m, period a is the sum of
// z^(y^a 2^j) for j < d. Value b of an element is the sum of its coefficient a times period a + b,
// so the transform along an axis is a product with a cyclic Hankel matrix. So is its inverse.
#pragma once

#include "runtime/common/params/Ring.h"
#include "runtime/ring/Twiddles.h"
#include "runtime/ring/periods/ExtensionRing.h"

namespace ringsmith::periods {

/// For each k from 1 to m - 1, the period that z^k is a term of. Entry 0 means nothing.
std::vector<uint32_t> findCosets(const Axis &axis);

/// Entry (a, b) of a matrix is entry (a + b) modulo g of its sequence.
struct AxisMatrices {
  std::vector<uint64_t> forward;
  std::vector<uint64_t> inverse;

  [[nodiscard]] const std::vector<uint64_t> &operator[](Direction direction) const {
    return direction == Direction::Forward ? forward : inverse;
  }
};

/// Modulo a prime that suits the ring, or modulo 2^64. The choice of z only rotates the periods.
/// Modulo 2^64 that sets the order of the slots in files, so there the rotation is the one whose
/// parities come first in lexicographic order.
AxisMatrices makeMatrices(const Axis &axis, uint64_t modulus);

} // namespace ringsmith::periods
