// The work of a hybrid key switch, which has the same steps on every ring.
#pragma once

#include "runtime/common/params/Parameters.h"

#include <algorithm>

namespace ringsmith {

/// For one limb, in the unit of `Costs`.
struct KeySwitchRates {
  double transform;
  double inverse;    ///< An inverse transform, and reading what it leaves.
  double keyProduct; ///< Both halves of the key, on one limb of a digit.
  double move;
  double conversion; ///< One source limb to one target limb.

  [[nodiscard]] double total(Basis basis, uint32_t digitLimbs) const {
    const double chain = basis.chain;
    const double limbs = basis.limbs();
    // The inverse transforms of c2 and of both sums, and the division by P.
    double cost =
        (chain + 2 * limbs) * inverse + 2 * chain * (move + (basis.special + 1) * conversion);
    for (uint32_t first = 0; first < basis.chain; first += digitLimbs) {
      const double sources = std::min(digitLimbs, basis.chain - first);
      cost += limbs * (move + transform + keyProduct) + sources * (limbs - sources) * conversion;
    }
    return cost;
  }
};

} // namespace ringsmith
