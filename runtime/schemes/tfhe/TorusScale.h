#pragma once

#include "runtime/common/params/Primes.h"
#include "runtime/ring/Modular.h"

namespace ringsmith {

/// Residues of a prime from 2^28 to 2^30, as fractions of 2^32.
class TorusScale {
public:
  explicit TorusScale(Prime prime) : reciprocal((uint64_t{1} << (32 + kShift)) / prime) {}

  RINGSMITH_HOST_DEVICE uint32_t operator()(Word residue) const {
    return static_cast<uint32_t>((residue * reciprocal + (1U << (kShift - 1))) >> kShift);
  }

private:
  static constexpr unsigned kShift = 30;
  uint64_t reciprocal;
};

} // namespace ringsmith
